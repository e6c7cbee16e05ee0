import type { Call } from "./workload.js";

/** The numbers of writes, from the first on, that a system may have held while it answered a read. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

interface Flight {
  readonly call: Call;
  /** The writes that were started before it. */
  readonly place: number;
}

/** The specification's rule: a stream keeps its order, and a write follows those of other streams that it depends on. */
function follows({ operation, dependency }: Call, earlier: Call): boolean {
  if (operation.kind === "read" || earlier.operation.kind === "read") return false;
  if (!dependency || !earlier.dependency || earlier.due === undefined) return true;
  return dependency.stream === earlier.dependency.stream || earlier.due <= dependency.due;
}

/** Clients that start calls in the order given, each as soon as one is free and no call under way must end first. */
export class Dispatch {
  private readonly flights = new Map<Flight, Promise<void>>();
  private started = 0;
  private fault?: { readonly error: unknown };
  private wake?: () => void;

  /** @param alone whether a call must have the system to itself */
  constructor(
    private readonly clients: number,
    private readonly alone: (call: Call) => boolean,
  ) {}

  /** Waits until a call may start. */
  async admit(call: Call): Promise<void> {
    const blocks = ({ call: earlier }: Flight): boolean =>
      this.alone(call) || this.alone(earlier) || follows(call, earlier);
    while (this.flights.size >= this.clients || [...this.flights.keys()].some(blocks))
      await new Promise<void>((resolve) => (this.wake = resolve));
    if (this.fault) throw this.fault.error;
  }

  /** Starts an admitted call. @param work can ask for its span so far */
  start(call: Call, work: (span: () => Span) => Promise<void>): void {
    const writing = [...this.flights.keys()].find((flight) => flight.call.operation.kind === "write");
    const [flight, from] = [{ call, place: this.started }, writing?.place ?? this.started];
    if (call.operation.kind === "write") this.started++;
    const ended = work(() => ({ from, to: this.started }))
      .catch((error: unknown) => {
        this.fault ??= { error };
      })
      .finally(() => {
        this.flights.delete(flight);
        this.wake?.();
      });
    this.flights.set(flight, ended);
  }

  /** Waits for the calls under way. */
  async end(): Promise<void> {
    await Promise.all(this.flights.values());
    if (this.fault) throw this.fault.error;
  }
}
