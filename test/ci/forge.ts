import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Comment {
  id: number;
  body: string;
  user?: { id: number; type: string };
  author?: { id: number };
}

const ROUTES = {
  github: {
    list: "/repos/o/r/issues/7/comments",
    update: /^PATCH \/repos\/o\/r\/issues\/comments\/(\d+)$/,
    header: "authorization",
    writer: { user: { id: 1, type: "Bot" } },
  },
  gitlab: {
    list: "/projects/5/merge_requests/7/notes",
    update: /^PUT \/projects\/5\/merge_requests\/7\/notes\/(\d+)$/,
    header: "private-token",
    writer: { author: { id: 1 } },
  },
};

/** The comments of one request. It knows the tokens `may-write` and `read-only`. */
export async function mockForge(kind: keyof typeof ROUTES, comments: Comment[] = []) {
  const { list, update, header, writer } = ROUTES[kind];
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    const [line, sent] = [`${request.method} ${pathname}`, await text(request)];
    const token = String(request.headers[header]).replace(kind === "github" ? "Bearer " : "", "");
    const reply = (status: number, body: unknown = {}) => void response.writeHead(status).end(JSON.stringify(body));
    requests.push(line);
    if (!["may-write", "read-only"].includes(token)) return reply(401);
    if (line === "GET /user") return kind === "github" ? reply(403) : reply(200, { id: 1 });
    if (line === `GET ${list}`) {
      const [size, page] = [Number(searchParams.get("per_page")), Number(searchParams.get("page"))];
      return reply(200, comments.slice((page - 1) * size, page * size));
    }
    if (token === "read-only") return reply(403);
    if (line === `POST ${list}`) {
      comments.push({ id: comments.length + 1, body: JSON.parse(sent).body, ...writer });
      return reply(201, comments.at(-1));
    }
    const edited = comments.find(({ id }) => id === Number(update.exec(line)?.[1]));
    return edited ? reply(200, Object.assign(edited, JSON.parse(sent))) : reply(404);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, comments, requests };
}
