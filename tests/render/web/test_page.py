import html
import json
import os
import re
import shutil
import subprocess

import pytest

from render import Renderer, mathml

PROBE = """<iframe src="t.html" style="width:360px;height:700px;border:0"></iframe><pre></pre>
<script>onload = async () => {
  const page = frames[0].document, root = page.documentElement;
  const step = page.querySelector("#equation-7"), detail = step.querySelector(".unfolded");
  await page.fonts.load('1em "Latin Modern Math"');
  const closed = detail.checkVisibility();
  step.querySelector("summary").click();
  document.querySelector("pre").textContent = JSON.stringify({
    closed, open: detail.checkVisibility(), detail: detail.innerText,
    overflow: root.scrollWidth - root.clientWidth,
    fonts: [...page.fonts].map(font => font.status),
    images: [...page.images].map(image => image.naturalWidth > 0),
    bar: parseFloat(getComputedStyle(page.querySelector(".overline")).borderTopWidth) > 0,
    heading: [...page.querySelectorAll("h2")].pop().textContent,
  });
}</script>"""


@pytest.fixture(scope="module")
def page(sheet):
    return Renderer().page(sheet, "t")["t.html"].decode()


def test_the_page_needs_no_other_file(page):
    targets = re.findall(r'(?:src="|href="|url\(")(.{5})', page)
    assert set(targets) == {"data:", "#equa"}
    assert "<script" not in page


def test_the_page_works_on_a_phone(page, awkward, tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        pytest.skip("Chromium is not installed")
    (tmp_path / "t.html").write_text(page, "utf-8")
    (tmp_path / "probe.html").write_text(PROBE)
    command = [browser, "--headless", "--allow-file-access-from-files", "--dump-dom"]
    command += ["--virtual-time-budget=5000", "--disable-background-networking"]
    command += [f"--user-data-dir={tmp_path / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    dom = subprocess.run(
        [*command, (tmp_path / "probe.html").as_uri()], capture_output=True, timeout=120, check=True
    ).stdout.decode()
    seen = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom)[1]))
    detail = seen.pop("detail")
    assert all(words in detail for words in ("proved", "norm_as_trace", "entry by entry"))
    assert seen == {
        "closed": False,
        "open": True,
        "overflow": 0,
        "fonts": ["loaded"],
        "images": [True] * 5,
        "bar": True,
        "heading": awkward,
    }


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("x < 1", "<math><mi>x</mi><mo>&lt;</mo><mn>1</mn></math>"),
        (r"\changed{x}", "<math><mi>x</mi></math>"),
        (r"\text{<b>}", "<math><mtext>&lt;b&gt;</mtext></math>"),
        (r"\nosuch <b>", r'<code class="latex">\nosuch &lt;b&gt;</code>'),
        (r"\changed{x", r'<code class="latex">\changed{x</code>'),
    ],
)
def test_a_formula_is_safe_markup(latex, expected):
    assert mathml(latex) == expected
