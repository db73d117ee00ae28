/** `vimp-host dev` adds this to an author's own page. It reloads the page after each save. */

const POLL = 400;
const shown = new URL(import.meta.url).searchParams.get('load');

async function check() {
  const answer = await fetch(new URL('../api/dev/load', import.meta.url)).catch(() => null);
  if (answer?.ok && (await answer.text()) !== shown) location.reload();
  else setTimeout(check, POLL);
}

setTimeout(check, POLL);
