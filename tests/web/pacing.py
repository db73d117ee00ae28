"""Without a graphics card, painting takes most of a page's time, and tests look at few of its frames."""

# Everything is still laid out and can be clicked. Leave this out to take a screenshot.
UNPAINTED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('html, dialog, ::backdrop { opacity: 0 } .spinner { animation: none !important }');
  document.adoptedStyleSheets = [sheet];
}"""
_FEW_FRAMES = """{
  window.requestAnimationFrame = (call) => setTimeout(() => call(performance.now()), 50);
  window.cancelAnimationFrame = (id) => clearTimeout(id);
  let match;
  let drawnAt = -Infinity;
  const mayDraw = (now) => now - drawnAt > 90 && Boolean((drawnAt = now));
  Object.defineProperty(globalThis, 'vimp', {
    get: () => match,
    set: (opened) => Object.assign((match = opened).pace, { mayDraw }),
  });
}"""


def frugal_page(browser, width=640, height=480, **options):
    """Another person's browser, for a real server. Closing its `context` ends it."""
    usual = {"viewport": {"width": width, "height": height}, "reduced_motion": "reduce"}
    context = browser.new_context(**usual | options)
    context.add_init_script(UNPAINTED + _FEW_FRAMES)
    return context.new_page()
