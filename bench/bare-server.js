// The least that a grpc-js function server can be, to compare start-up with.
const { join } = require("node:path");
const { Server, ServerCredentials } = require("@grpc/grpc-js");
const { loadSync } = require("@grpc/proto-loader");

const definitions = loadSync(join(__dirname, "../proto/v1/run_function.proto"));
const server = new Server();
server.addService(definitions["apiextensions.fn.proto.v1.FunctionRunnerService"], {
  RunFunction: ({ request }, respond) => respond(null, { desired: request.desired }),
});
server.bindAsync("127.0.0.1:0", ServerCredentials.createInsecure(), (_, port) => {
  console.error(JSON.stringify({ address: `127.0.0.1:${port}` }));
});
