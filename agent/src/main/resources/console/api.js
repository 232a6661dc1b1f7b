// Calls the console's API with the token, which lasts as long as the browser's tab.

const TOKEN = "weir.token";
const REFUSED = "Weir does not accept this token.";
const TIMEOUT_MS = 30_000;
const DOWNLOAD_MS = 15 * 60_000;

export function hasToken() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/** @param {string} token kept only if Weir accepts it */
export async function signIn(token) {
  await call(token, "GET", "status");
  sessionStorage.setItem(TOKEN, token);
}

/** @param {string} problem why the token is no good, or nothing */
export function signOut(problem) {
  sessionStorage.removeItem(TOKEN);
  dispatchEvent(new CustomEvent("signedout", {detail: problem}));
}

/**
 * @param {string} method
 * @param {string} route what follows /api/
 * @param {string} [body]
 * @param {Record<string, string>} [conditions]
 */
export function send(method, route, body, conditions) {
  return call(sessionStorage.getItem(TOKEN) ?? "", method, route, body, conditions);
}

/**
 * @param {string} token
 * @param {string} method
 * @param {string} route
 * @param {string} [body]
 * @param {Record<string, string>} [conditions]
 */
async function call(token, method, route, body, conditions) {
  const headers = new Headers({...conditions, Authorization: `Bearer ${token}`});
  const signal = AbortSignal.timeout(
    headers.get("Accept") === "text/csv" ? DOWNLOAD_MS : TIMEOUT_MS,
  );
  const response = await fetch(`api/${route}`, {method, headers, body, signal}).catch(
    () => undefined,
  );
  // A proxy in front answers for a console that does not.
  if (!response || response.status === 502 || response.status === 504) {
    throw new Error("The console does not answer. Its JVM may have stopped.");
  }
  if (response.status === 401) {
    if (token === sessionStorage.getItem(TOKEN)) {
      signOut(REFUSED);
    }
    throw new Error(REFUSED);
  }
  if (!response.ok) {
    const answer = await response.json().catch(() => ({}));
    throw new Error(answer.error ?? `The console answered with status ${response.status}.`);
  }
  return response;
}

/** @param {string} route */
export async function get(route) {
  return (await send("GET", route)).json();
}

/**
 * @param {string} route
 * @param {Record<string, string>} query
 */
export function withQuery(route, query) {
  return `${route}?${new URLSearchParams(query)}`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
