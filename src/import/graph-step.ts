// What marks a pipeline's step as one of this function.

export const FUNCTION_NAME = "function-resourcegraph";

export const GRAPH_KIND = { apiVersion: "kro.fn.crossplane.io/v1alpha1", kind: "ResourceGraph" };
