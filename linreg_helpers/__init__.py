"""The mathematics, figures and exercises behind the linear regression course."""
