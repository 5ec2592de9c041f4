export { pullSchemas, type Pulled } from "./pull";
