import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { exhaustionIn, type Resource } from "../../operations/exhaustion.js";
import type { Diagnosis } from "../line/engine.js";
import { requirePackage } from "../packages.js";
import { settlesWithin } from "../process/deadline.js";
import { freePorts } from "../process/ports.js";

/** The part of ioredis that we use. */
interface Client {
  connect(): Promise<void>;
  call(command: string, ...args: (string | number | Buffer)[]): Promise<unknown>;
  on(event: "error", listener: () => void): void;
  disconnect(): void;
}

export interface Server {
  /** Integers come back as text, so that none is rounded. */
  readonly call: Client["call"];
  /** Why an error was not the request's own fault, if the server's end or its log tells. */
  diagnose(error: unknown): Promise<Diagnosis | undefined>;
  /** Ends it without saving. */
  stop(): Promise<void>;
}

export interface ServerOptions {
  readonly program: string;
  readonly module: string;
  readonly clientFolder: string;
  readonly dataFolder: string;
  readonly threads: number;
}

/** A connection breaks a moment before the death of its server is reported. */
const DEATH_NOTICE_SECONDS = 5;

/** Starts Redis as the adapter's own child, so that it is measured and killed with it, on the snapshot in the folder. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { program, module, clientFolder, dataFolder, threads } = options;
  const [[port], password] = [await freePorts(1), randomUUID()];
  const args = ["--loadmodule", module, "OMP_THREAD_COUNT", String(threads)];
  const child = spawn(program, ["-", ...args], { cwd: dataFolder, stdio: ["pipe", "pipe", "inherit"] });
  // On standard input, other users of the machine cannot see the password.
  child.stdin.on("error", () => {});
  child.stdin.end(`bind 127.0.0.1\nport ${port}\nrequirepass ${password}\nsave ""\nappendonly no\n`);

  let logged: Resource | undefined;
  const ended = once(child, "close").then(([code, signal]): Diagnosis => {
    const how = signal ? `was killed by ${signal}` : `exited with code ${code}`;
    return { message: `redis-server ${how}`, exhausted: signal === "SIGKILL" ? "memory" : logged };
  });
  await new Promise<void>((resolve, reject) => {
    ended.then(({ message }) => reject(new Error(`${message} while starting`)), reject);
    createInterface({ input: child.stdout }).on("line", (line) => {
      process.stderr.write(`${line}\n`);
      logged ??= exhaustionIn(line);
      if (line.includes("Ready to accept connections")) resolve();
    });
  });

  const { Redis } = requirePackage<{ Redis: new (options: object) => Client }>(clientFolder);
  const manner = { protocol: 2, stringNumbers: true, lazyConnect: true, retryStrategy: null };
  async function connect(): Promise<Client> {
    const client = new Redis({ host: "127.0.0.1", port, password, ...manner });
    // The request that meets a broken connection reports it.
    client.on("error", () => {});
    await client.connect();
    return client;
  }
  const idle = [await connect()];
  return {
    // Redis answers one connection's commands in turn, so each command under way has its own.
    async call(...words): Promise<unknown> {
      const client = idle.pop() ?? (await connect());
      return client.call(...words).finally(() => idle.push(client));
    },
    async diagnose(error): Promise<Diagnosis | undefined> {
      if (error instanceof Error && /connection is closed/i.test(error.message)) {
        return (await settlesWithin(DEATH_NOTICE_SECONDS, ended)) ? ended : { message: error.message };
      }
      // A SAVE that fails answers only ERR.
      return logged && { message: `redis-server has run out of ${logged}`, exhausted: logged };
    },
    async stop(): Promise<void> {
      for (const client of idle) client.disconnect();
      child.kill("SIGTERM");
      await ended;
    },
  };
}
