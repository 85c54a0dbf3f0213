"""Drawing code, by topic. Each function takes arrays and functions, never globals."""
