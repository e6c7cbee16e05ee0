import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.apache.jena.Jena;
import org.apache.jena.atlas.json.JSON;
import org.apache.jena.atlas.json.JsonArray;
import org.apache.jena.atlas.json.JsonNumber;
import org.apache.jena.atlas.json.JsonObject;
import org.apache.jena.atlas.json.JsonValue;
import org.apache.jena.query.Query;
import org.apache.jena.query.QueryExecution;
import org.apache.jena.query.QueryExecutionFactory;
import org.apache.jena.query.QueryFactory;
import org.apache.jena.query.ResultSetFormatter;
import org.apache.jena.rdfs.RDFSFactory;
import org.apache.jena.riot.Lang;
import org.apache.jena.riot.RDFDataMgr;
import org.apache.jena.riot.RDFParser;
import org.apache.jena.riot.RiotParseException;
import org.apache.jena.riot.system.ErrorHandlerFactory;
import org.apache.jena.sparql.core.DatasetGraph;
import org.apache.jena.sys.JenaSystem;
import org.apache.jena.system.Txn;
import org.apache.jena.tdb2.DatabaseMgr;
import org.apache.jena.tdb2.loader.DataLoader;
import org.apache.jena.tdb2.loader.LoaderFactory;
import org.apache.jena.tdb2.params.StoreParams;
import org.apache.jena.tdb2.sys.TDBInternal;
import org.apache.jena.update.UpdateAction;

/** Jena's TDB2 behind the line protocol (docs/systems/adapters.md). The argument "rdfs" offers RDFS entailment. */
public final class JenaAdapter {
  /** Bytes. A longer result goes in parts, which spares escaping it. */
  private static final int INLINE_LIMIT = 16_384;
  private static final int PART_BYTES = 1 << 20;
  private static final OutputStream REPLIES = new FileOutputStream(FileDescriptor.out);
  /** The collector gives freed pages back from a background thread. */
  private static final int UNMAP_MILLISECONDS = 200;

  private final boolean offersRdfs;
  private DatasetGraph store;
  /** The store as seen through its own RDFS schema. Nothing entailed is written. */
  private DatasetGraph entailed;

  private JenaAdapter(boolean offersRdfs) {
    this.offersRdfs = offersRdfs;
  }

  public static void main(String[] arguments) throws IOException {
    // Jena's logging writes to System.out.
    System.setOut(System.err);
    JenaSystem.init();
    JenaAdapter adapter = new JenaAdapter(arguments.length > 0 && arguments[0].equals("rdfs"));
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      JsonObject request = JSON.parse(line);
      JsonObject reply = adapter.attempt(request);
      reply.put("id", request.get("id"));
      REPLIES.write((JSON.toStringFlat(reply) + "\n").getBytes(UTF_8));
    }
    if (adapter.store != null) TDBInternal.expel(adapter.store);
    System.exit(0);
  }

  private JsonObject attempt(JsonObject request) {
    try {
      return answer(request);
    } catch (Exception | StackOverflowError failure) {
      StackTraceElement[] stack = failure.getStackTrace();
      boolean ours = failure instanceof Exception && stack.length > 0 && stack[0].getClassName().startsWith("JenaAdapter");
      return error(failure.toString(), ours ? "harness" : null);
    } catch (OutOfMemoryError failure) {
      return error(failure + "; give it more heap, as javaOptions: [-Xmx8g] in assay.yaml", "fatal");
    }
  }

  private JsonObject answer(JsonObject request) throws IOException, InterruptedException {
    if (request.hasKey("dialect") && !request.getString("dialect").equals("sparql")) {
      return error("unknown dialect", "unsupported");
    }
    long start = System.nanoTime();
    switch (request.getString("op")) {
      case "hello":
        return hello(request);
      case "noop":
        return new JsonObject();
      case "load":
        return load(request, start);
      case "update":
        Txn.executeWrite(store, () -> UpdateAction.parseExecute(request.getString("text"), store));
        entailed = null;
        return timed(start);
      case "query":
        return query(request, start);
      case "footprint":
        System.gc();
        Thread.sleep(UNMAP_MILLISECONDS);
        return new JsonObject();
      default:
        return error("this adapter has no " + request.getString("op"), "unsupported");
    }
  }

  private JsonObject hello(JsonObject request) {
    store = DatabaseMgr.connectDatasetGraph(request.getString("dataFolder"));
    readSchema();
    // Loads the query engine's classes, which is part of starting and not of the first query.
    evaluate(QueryFactory.create("ASK {}"), store, OutputStream.nullOutputStream());

    JsonArray capabilities = new JsonArray();
    capabilities.add("sparql");
    capabilities.add("sparql-update");
    capabilities.add("named-graphs");
    if (offersRdfs) capabilities.add("rdfs-entailment");
    StoreParams layout = TDBInternal.getDatasetGraphTDB(store).getStoreParams();
    JsonObject configuration = new JsonObject();
    configuration.put("runtime", System.getProperty("java.vm.name") + " " + System.getProperty("java.version"));
    configuration.put("maximum heap", (Runtime.getRuntime().maxMemory() >> 20) + " MiB");
    configuration.put("garbage collectors", ManagementFactory.getGarbageCollectorMXBeans().stream()
        .map(GarbageCollectorMXBean::getName).collect(Collectors.joining(", ")));

    JsonObject reply = new JsonObject();
    reply.put("protocol", 1);
    reply.put("name", "jena");
    reply.put("title", "Apache Jena (TDB2, on disk" + (offersRdfs ? ", RDFS on request)" : ")"));
    reply.put("version", Jena.VERSION);
    reply.put("capabilities", capabilities);
    reply.put("persistent", true);
    reply.put("storage", "on disk, copy-on-write B+ trees of " + layout.getBlockSize()
        + "-byte blocks and a node table, in memory-mapped sparse files");
    reply.put("indexes", "triples " + String.join(", ", layout.getTripleIndexes())
        + "; quads " + String.join(", ", layout.getQuadIndexes()));
    reply.put("threads", 1);
    reply.put("configuration", configuration);
    return reply;
  }

  /** A failure is fatal, since the loader's threads go on holding the write lock. */
  private JsonObject load(JsonObject request, long start) throws IOException {
    Path file = Path.of(request.getString("path"));
    InputStream triples = Files.newInputStream(file);
    boolean named = request.hasKey("named");
    // As one document, so that a label in both files is one blank node.
    InputStream text = named
        ? new SequenceInputStream(triples, Files.newInputStream(Path.of(request.getObj("named").getString("path"))))
        : triples;
    DataLoader loader = LoaderFactory.phasedLoader(store, (format, values) -> {});
    loader.startBulk();
    try (text) {
      RDFParser.source(text).forceLang(named ? Lang.NQUADS : Lang.NTRIPLES)
          .errorHandler(ErrorHandlerFactory.errorHandlerExceptionOnError()).parse(loader.stream());
      loader.finishBulk();
    } catch (RiotParseException failure) {
      return error(file + ", line " + failure.getLine() + ": " + failure.getOriginalMessage(), "fatal");
    } catch (RuntimeException failure) {
      return error(failure.toString(), "fatal");
    }
    readSchema();
    return timed(start);
  }

  /** Jena's RDFS takes the schema once, so it is read again when it is next needed after an update. */
  private void readSchema() {
    if (offersRdfs) entailed = Txn.calculateRead(store, () -> RDFSFactory.datasetRDFS(store, store.getDefaultGraph()));
  }

  private JsonObject query(JsonObject request, long start) throws IOException {
    boolean entails = request.hasKey("entailment");
    if (entails && !(offersRdfs && request.getString("entailment").equals("rdfs"))) {
      return error("this entailment is not offered", "unsupported");
    }
    Query query = QueryFactory.create(request.getString("text"));
    if (entails && entailed == null) readSchema();
    Body body = new Body(request.get("id"));
    evaluate(query, entails ? entailed : store, body);
    JsonObject reply = timed(start + body.sendingNanos);
    boolean graph = query.isConstructType() || query.isDescribeType();
    reply.put("mediaType", graph ? "application/n-triples" : "application/sparql-results+json");
    if (body.sendingNanos == 0 && body.size() <= INLINE_LIMIT) {
      reply.put("body", body.toString(UTF_8));
      return reply;
    }
    body.send();
    reply.put("bodyFile", "body");
    return reply;
  }

  /** An answer that goes out in parts as it grows, so that its length costs Jena no heap. */
  private static final class Body extends ByteArrayOutputStream {
    private final JsonValue id;
    long sendingNanos;

    Body(JsonValue id) {
      this.id = id;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      super.write(bytes, offset, length);
      if (size() >= PART_BYTES) send();
    }

    void send() {
      long start = System.nanoTime();
      try {
        REPLIES.write(("{\"id\":" + id + ",\"part\":\"body\",\"bytes\":" + size() + "}\n").getBytes(UTF_8));
        writeTo(REPLIES);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      reset();
      sendingNanos += System.nanoTime() - start;
    }
  }

  private void evaluate(Query query, DatasetGraph dataset, OutputStream body) {
    Txn.executeRead(store, () -> {
      try (QueryExecution execution = QueryExecutionFactory.create(query, dataset)) {
        if (query.isSelectType()) ResultSetFormatter.outputAsJSON(body, execution.execSelect());
        else if (query.isAskType()) ResultSetFormatter.outputAsJSON(body, execution.execAsk());
        else if (query.isDescribeType()) RDFDataMgr.write(body, execution.execDescribe(), Lang.NTRIPLES);
        else RDFDataMgr.write(body, execution.execConstruct(), Lang.NTRIPLES);
      }
    });
  }

  private static JsonObject timed(long start) {
    JsonObject reply = new JsonObject();
    reply.put("seconds", JsonNumber.value(BigDecimal.valueOf(System.nanoTime() - start, 9)));
    return reply;
  }

  /** @param flag "unsupported", "fatal", "harness" or null */
  private static JsonObject error(String message, String flag) {
    JsonObject error = new JsonObject();
    error.put("message", message);
    if (flag != null) error.put(flag, true);
    JsonObject reply = new JsonObject();
    reply.put("error", error);
    return reply;
  }
}
