export { Api, usingApi, type Address } from "./api";
export { defaultNamespaceOf, getFrom, type Cluster } from "./kubectl";
export { Requests, type Reply } from "./requests";
