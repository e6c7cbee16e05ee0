import { randomBytes } from "node:crypto";
import { text } from "node:stream/consumers";
import { type Reply, SystemFailure } from "../../operations/reply.js";
import { withhold } from "../../secrets/scrub.js";
import type { Site } from "../commanded/description.js";
import type { Supervisor } from "../process/supervisor.js";
import { SparqlClient } from "../sparql/client.js";

const FACTORY_LOGIN = ["dba", "dba"];
const ISQL_OPTIONS = ["VERBOSE=OFF", "BANNER=OFF", "PROMPT=OFF", "ECHO=OFF", "ERRORS=stdout"];

export const UPDATE_PATH = "/update";
const SQL_PATH = "/sql";

/**
 * Answers at `SQL_PATH`: runs the SQL in the `update` field and prints the first column. isql would need the
 * password among its arguments, where every user of the machine can read it.
 */
const SQL_PROCEDURE = String.raw`create procedure DB.DBA.ASSAY_SQL () __soap_http 'text/plain' {
  declare state, message, meta, answer any;
  if (DB.DBA.ASSAY_KEY ('') = 0) return '';
  state := '00000';
  exec (http_param ('update'), state, message, vector (), 0, meta, answer);
  if (subseq (state, 0, 2) not in ('00', '01')) {
    http_request_status ('HTTP/1.1 500 Internal Server Error');
    http (message);
  } else if (isarray (answer)) {
    foreach (any cells in answer) do http (cast (cells[0] as varchar) || '\n');
  }
  return '';
}`;

/** One running server, as its administrator reaches it. */
export class Admin {
  constructor(
    readonly name: string,
    readonly site: Site,
    /** The administrator's password, and the key of the URLs that can write. */
    readonly secret: string,
    readonly timeoutSeconds: number,
  ) {}

  /** Runs one SQL statement, and gives the first column of its result and the seconds taken. */
  async sql(text: string): Promise<{ lines: string[]; seconds: number }> {
    const { body, seconds } = await this.update(text, SQL_PATH);
    return { lines: String(body).split("\n").filter(Boolean), seconds };
  }

  update(text: string, path = UPDATE_PATH): Promise<Reply> {
    const client = new SparqlClient({ queryUrl: `${this.site.origin}${path}?key=${this.secret}` });
    return client.send({ form: "update", text }, this.timeoutSeconds).finally(() => client.close());
  }
}

/** Letters and digits, so that it needs no quoting in SQL or a URL. */
export function newSecret(): string {
  return `k${randomBytes(16).toString("hex")}`;
}

/**
 * Replaces a new database's factory passwords, and opens the two paths that act as the administrator for whoever has
 * the key. That is one string comparison for each update, where Digest would take a challenge and two hashes.
 */
export async function secure(admin: Admin, program: string, supervisor: Supervisor): Promise<void> {
  const { name, site, secret, timeoutSeconds } = admin;
  withhold({ kind: "password", value: secret });
  const script = `
    set password dba ${secret};
    DB.DBA.USER_CHANGE_PASSWORD ('dav', 'dav', '${secret}');
    create procedure DB.DBA.ASSAY_KEY (in realm varchar) {
      if (http_request_get ('QUERY_STRING') = 'key=${secret}') {
        connection_set ('SPARQLUserId', 'dba');
        return 1;
      }
      http_request_status ('HTTP/1.1 403 Forbidden');
      return 0;
    };
    DB.DBA.VHOST_DEFINE (lpath => '${UPDATE_PATH}', ppath => '/!sparql/', is_dav => 1, vsp_user => 'dba',
      auth_fn => 'DB.DBA.ASSAY_KEY', realm => 'assay', opts => vector ('noinherit', 1));
    ${SQL_PROCEDURE};
    grant execute on DB.DBA.ASSAY_SQL to dba;
    DB.DBA.VHOST_DEFINE (lpath => '${SQL_PATH}', ppath => '/SOAP/Http/ASSAY_SQL', soap_user => 'dba');
    checkpoint;
  `;
  const command = [program, `127.0.0.1:${site.port2}`, ...FACTORY_LOGIN, ...ISQL_OPTIONS];
  const [isql, printed] = await supervisor.spawn(
    { command, piped: true },
    (child) => [child, text(child.output)] as const,
  );
  isql.input.end(script);
  await isql.finish(timeoutSeconds);
  // isql exits with 0 after an SQL error.
  const error = /\*\*\* Error.*/.exec((await printed) + isql.tail())?.[0];
  if (error !== undefined || !isql.succeeded) {
    const message = `${name} could not be set up: ${error ?? `isql ${await isql.ended}`}`;
    throw new SystemFailure("error", isql.explain(message), "unsettled");
  }
}
