// A chat history from the .proto files alone. Takes a node's address; the default is 127.0.0.1:7400.
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

const api = grpc.loadPackageDefinition(
  protoLoader.loadSync(["ringstore/v1/data.proto", "ringstore/v1/schema.proto"], {
    includeDirs: [fileURLToPath(new URL("../../../proto/src/main/protobuf", import.meta.url))],
    longs: String, // A JavaScript number cannot hold every 64-bit integer.
    enums: String,
    defaults: true,
    oneofs: true,
  }),
).ringstore.v1;

const connect = (Service) =>
  new Service(process.argv[2] ?? "127.0.0.1:7400", grpc.credentials.createInsecure(), {
    "grpc.max_receive_message_length": 80 << 20, // The default of 4 MiB is less than a value.
  });
const call = (client, method, request) =>
  promisify(client[method]).call(client, request, { deadline: Date.now() + 10_000 });
const schema = connect(api.SchemaService);
const data = connect(api.DataService);

const table = "examples.chat";
await call(schema, "createKeyspace", {
  keyspace: { name: "examples" },
  replicationFactor: 3,
  ifNotExists: true,
});
await call(schema, "createTable", {
  table: {
    name: table,
    partitionKey: [{ name: "room", type: "text" }],
    clusteringKey: [{ name: "seq", type: "bigint", descending: true }],
    columns: [
      { name: "body", type: "text" },
      { name: "likes", type: "set<text>" },
    ],
  },
  ifNotExists: true,
});

const room = { table, partitionKey: [{ textValue: "node" }] };
const put = (seq, body) => ({
  ...room,
  operations: [{ put: { clusteringKey: [{ intValue: seq }], columns: { body } } }],
});

// Unary calls.
await call(data, "mutate", put(0, { textValue: "hello" }));
const { columns, row } = await call(data, "get", { ...room, clusteringKey: [{ intValue: 0 }] });
console.log(row.values[columns.indexOf("body")].textValue);

try {
  await call(data, "mutate", put(0, { intValue: 42 }));
} catch (error) {
  const trailer = (name) => error.metadata.get(`ringstore-${name}`)[0];
  console.log(`${trailer("reason")}, ${trailer("outcome")}: ${error.details}`);
}

// A pipeline: many calls in a frame. Results come in any order, and one failure affects no other.
const calls = Array.from({ length: 1000 }, (_, i) => ({
  id: i + 1,
  mutate: put(i + 1, { textValue: `message ${i + 1}` }),
}));
calls[500].mutate.table = "examples.missing";
const pipeline = data.pipeline({ deadline: Date.now() + 30_000 });
pipeline.end({ calls });
let written = 0;
for await (const frame of pipeline) {
  for (const { id, failure } of frame.results) {
    if (failure) {
      console.log(`call ${id}: ${failure.reason}, ${failure.outcome}: ${failure.message}`);
    } else {
      written++;
    }
  }
}
console.log(`${written} pipelined writes`);

// Paging: only an empty token ends a read.
let rows = 0;
let pageToken = "";
do {
  const page = await call(data, "query", { ...room, pageSize: 300, pageToken });
  rows += page.rows.length;
  pageToken = page.nextPageToken;
} while (pageToken);
console.log(`${rows} rows read`);

schema.close();
data.close();
