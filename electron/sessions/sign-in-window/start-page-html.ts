/** The first tab of a sign-in window. It reports what pages see there, and gets its texts in the response. */
export const START_PAGE_HTML = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Belay: writes are not recorded</title>
<link rel="icon" href="data:,">
<style>
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  main { max-width: 36rem; margin: 12vh auto; padding: 0 1.5rem }
  h1 { font-size: 1.5rem; overflow-wrap: anywhere }
  button { font: inherit; padding: 0.5rem 1.25rem }
  .warning { border-left: 4px solid #d08700; padding: 0.5rem 1rem; background: #d087001f }
  small { opacity: 0.75 }
</style>
<main>
  <h1 id="heading">Checking this window…</h1>
  <p class="warning"><strong>Writes are not recorded in this window.</strong>
    Belay cannot see, hold or undo what you do here. Use it only to sign in.</p>
  <p id="instructions"></p>
  <button id="finish" hidden>Finish and verify</button>
  <p><small>All traffic goes through the profile’s proxy. The browser may warn of the flag
    <code>--host-resolver-rules</code>, which is what blocks every other route.</small></p>
</main>
<script type="module">
  const post = (path, body) => fetch(path, { method: 'POST', body: JSON.stringify(body) });
  const peer = new RTCPeerConnection();
  const hasUdpCandidate = await new Promise((resolve) => {
    peer.onicecandidate = ({ candidate }) => (candidate?.protocol === 'udp' || !candidate) && resolve(candidate !== null);
    peer.createDataChannel('');
    peer.setLocalDescription();
  });
  peer.close();
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const texts = await (await post('report', { timezone, locale: navigator.language, hasUdpCandidate })).json();
  heading.textContent = texts.heading;
  instructions.textContent = texts.instructions;
  finish.hidden = false;
  finish.onclick = () => post('finish', {});
  new EventSource('presence');
</script>
</html>`;
