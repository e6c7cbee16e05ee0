// Posts assay-gate.md as one comment on a pull or merge request, in place of the last. Failing to is only a warning.
// Usage: node post.mjs github|gitlab
import { appendFileSync, existsSync, readFileSync } from "node:fs";

const { env } = process;
const FILE = "assay-gate.md";
const PAGES = { size: 100, most: 30 };
const REQUEST_MILLISECONDS = 30_000;

/** `list` is the path of a request's comments, and `one` that of the folder in which a comment has its id. */
const FORGES = {
  // https://docs.github.com/en/rest/issues/comments
  github: {
    api: env.GITHUB_API_URL,
    headers: { authorization: `Bearer ${env.ASSAY_COMMENT_TOKEN}`, accept: "application/vnd.github+json" },
    request: env.ASSAY_PULL_REQUEST,
    list: `/repos/${env.GITHUB_REPOSITORY}/issues/${env.ASSAY_PULL_REQUEST}/comments`,
    one: `/repos/${env.GITHUB_REPOSITORY}/issues/comments`,
    update: "PATCH",
    summary: env.GITHUB_STEP_SUMMARY,
    warning: "::warning::",
    needs: "The token needs pull-requests: write, which a fork's does not get. The verdict is in the job summary.",
  },
  // https://docs.gitlab.com/api/notes/#merge-requests
  gitlab: {
    api: env.CI_API_V4_URL,
    headers: { "private-token": env.ASSAY_COMMENT_TOKEN },
    request: env.CI_MERGE_REQUEST_IID,
    list: `/projects/${env.CI_MERGE_REQUEST_PROJECT_ID}/merge_requests/${env.CI_MERGE_REQUEST_IID}/notes`,
    update: "PUT",
    warning: "warning: ",
    needs: "ASSAY_COMMENT_TOKEN needs the scope api. The verdict is in the artifact assay-gate.md.",
  },
};
const forge = FORGES[process.argv[2]];

/** @param {string} method @param {string} path @param {string} [body] a comment's text */
async function call(method, path, body) {
  const response = await fetch(forge.api + path, {
    method,
    headers: { ...forge.headers, "content-type": "application/json", "user-agent": "graph-assay" },
    body: body && JSON.stringify({ body }),
    // The token goes to this address and no other.
    redirect: "manual",
    signal: AbortSignal.timeout(REQUEST_MILLISECONDS),
  }).catch((error) => {
    // The message of a bad header would repeat the token.
    throw new Error(`${method} ${path} got no answer (${error.cause?.code ?? error.name})`);
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path} got status ${response.status}`);
  return JSON.parse(text);
}

/** Anyone can write the marker, so the author counts too. @param {string} marker */
async function earlierComment(marker) {
  // A workflow's own token is an app's, and has no user.
  const me = await call("GET", "/user").catch(() => undefined);
  const isOurs = (writer) => (me ? writer?.id === me.id : writer?.type === "Bot");
  for (let page = 1; page <= PAGES.most; page++) {
    const comments = await call("GET", `${forge.list}?per_page=${PAGES.size}&page=${page}`);
    const found = comments.find(({ body, user, author }) => body?.startsWith(marker) && isOurs(user ?? author));
    if (found || comments.length < PAGES.size) return found;
  }
  return undefined;
}

async function post() {
  const markdown = existsSync(FILE) ? readFileSync(FILE, "utf8") : "### Gate: no verdict\n\nThe gate did not run.\n";
  if (forge.summary) appendFileSync(forge.summary, markdown);
  if (!forge.request || !env.ASSAY_COMMENT_TOKEN)
    return console.log("No comment is posted without a request and a token.");
  const marker = `<!-- graph-assay ${encodeURIComponent(env.ASSAY_GATE_NAME || "gate")} -->`;
  const body = `${marker}\n\n${markdown}`;
  const earlier = await earlierComment(marker);
  if (earlier) await call(forge.update, `${forge.one ?? forge.list}/${earlier.id}`, body);
  else await call("POST", forge.list, body);
  console.log(`The comment was ${earlier ? "updated" : "posted"}.`);
}

await post().catch(({ message }) => {
  console.log(`${forge.warning}No comment was posted: ${message.replace(/\s+/g, " ")}. ${forge.needs}`);
});
