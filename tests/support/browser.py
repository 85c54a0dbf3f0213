"""A real JupyterLab in a real Chromium, on a temporary copy of the lessons."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import nbformat
from playwright.sync_api import expect, sync_playwright

from linreg_helpers.stored_outputs import LIVE_MARK

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, BROWSERS)), None)
PATIENCE = int(
    os.environ.get("LINREG_PATIENCE", "120")
)  # seconds; only a failure waits this long
OFFLINE_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
OFFLINE_SERVER = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
PANEL = "jupyterapp.shell.currentWidget"


def lessons(prefixes=()):
    found = sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))
    return [path for path in found if path.name.startswith(tuple(prefixes) or "")]


def notebook_of(*sources):
    kernel = {"name": "python3", "display_name": "Python 3"}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


class Tab:
    """One notebook, open in the browser."""

    def __init__(self, page):
        self.page = page
        self.cells = page.locator(".jp-Notebook .jp-Cell")
        self.outputs = page.locator(".jp-OutputArea")
        self.figures = page.locator(".linreg-live")
        self.wait_for_kernel()

    def wait_for_kernel(self):
        self.page.wait_for_function(
            f"window.jupyterapp && {PANEL}?.sessionContext?.kernelDisplayStatus == 'idle'"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name, **arguments):
        """Do what a menu item does, and wait until it is done."""
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
            [name, arguments],
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        cells = self.page.evaluate(f"{PANEL}.model.toJSON().cells")
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        live = sum(LIVE_MARK in output.get("metadata", {}) for output in outputs)
        expect(self.figures.locator("img")).to_have_count(live)
        # JupyterLab then scrolls to the last cell, which would pull a figure from the mouse.
        self.page.evaluate(
            f"""async () => {{
                await {PANEL}.content.activeCell.ready;
                for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
            }}"""
        )

    def run(self, cell, source=None):
        """Run a cell by keyboard, after typing over it if a source is given."""
        editor = cell.locator(".cm-content")
        editor.click()
        if source is not None:
            editor.fill(source)
        editor.press("Control+Enter")

    def step_to_next_figure(self):
        """Press Shift + Enter until a cell that holds a live figure has run."""
        count = self.figures.count()
        active = f"{PANEL}.content.activeCell"
        self.page.evaluate(f"{active}.node.focus({{preventScroll: true}})")
        source = ""
        while "explore(" not in source:
            source = self.page.evaluate(f"{active}.model.sharedModel.source")
            place = self.page.evaluate(f"{PANEL}.content.activeCellIndex")
            self.page.keyboard.press("Shift+Enter", delay=20)
            self.page.wait_for_function(f"{PANEL}.content.activeCellIndex > {place}")
            self.wait_for_kernel()
        expect(self.figures).to_have_count(count + 1)
        return self.figures.nth(count)

    def shut_down_kernel(self):
        self.page.evaluate(f"{PANEL}.sessionContext.shutdown()")

    def reopen(self):
        self.page.reload()
        self.wait_for_kernel()


class Lab:
    def __init__(self, home, server, browser):
        self.home, self.server, self.browser = home, server, browser
        self.folder = home / "course"

    def _api(self, path, method="GET"):
        headers = {"Authorization": f"token {self.server['token']}"}
        request = Request(
            f"{self.server['url']}api/{path}", None, headers, method=method
        )
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
            return reply.read()

    @contextmanager
    def open(
        self,
        notebook,
        size=(1280, 720),
        pixel_ratio=1,
        settings=None,
        touch=False,
        url=None,
    ):
        """Open a fresh copy of a lesson, given its path, or a notebook object."""
        if isinstance(notebook, Path):
            name = Path(shutil.copy(notebook, self.folder)).name
        else:
            nbformat.write(notebook, self.folder / (name := "scratch.ipynb"))
        shutil.rmtree(self.home / "settings", ignore_errors=True)
        for plugin, values in (settings or {}).items():
            file = self.home / f"settings/@jupyterlab/{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        page = self.browser.new_page(
            viewport={"width": size[0], "height": size[1]},
            device_scale_factor=pixel_ratio,
            has_touch=touch,
        )
        page.set_default_timeout(PATIENCE * 1000)
        page.on("dialog", lambda dialog: dialog.accept())  # "Leave this page?"
        workspace = f"{url or self.server['url']}lab/workspaces/{secrets.token_hex(4)}"
        try:
            page.goto(f"{workspace}/tree/{name}?token={self.server['token']}")
            yield Tab(page)
        finally:
            page.close()
            for kernel_session in json.loads(self._api("sessions")):
                self._api(f"sessions/{kernel_session['id']}", "DELETE")


@contextmanager
def _server(home):
    (home / "course").mkdir()
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {key: str(home / name) for key, name in folders.items()}
    environment["JUPYTER_TOKEN"] = secrets.token_hex(16)
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += [
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        *OFFLINE_SERVER,
    ]
    log = home / "server.log"
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=home / "course", env=environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while b"is running at" not in log.read_bytes():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(log.read_text(encoding="utf-8"))
            time.sleep(0.1)
        yield json.loads(next(home.glob("runtime/jpserver-*.json")).read_bytes())
    finally:
        process.terminate()
        process.wait()


@contextmanager
def running_lab():
    expect.set_options(timeout=PATIENCE * 1000)
    with (
        tempfile.TemporaryDirectory() as home,
        _server(Path(home)) as server,
        sync_playwright() as playwright,
        playwright.chromium.launch(
            executable_path=CHROMIUM, args=OFFLINE_BROWSER
        ) as browser,
    ):
        yield Lab(Path(home), server, browser)


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(handle, right, down=0):
    handle.hover()
    (x, y), mouse = centre(handle), handle.page.mouse
    mouse.down()
    mouse.move(x + right, y + down, steps=10)
    mouse.up()


def drag_to_end(slider):
    drag(slider, slider.bounding_box()["width"] / 2)
