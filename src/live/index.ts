export { usingCluster, type ClusterOptions, type Given } from "./live-cluster";
