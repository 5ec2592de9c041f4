// Finds the graphs, modules and tests in a file.
import { textAt, type Path } from "../../json";
import { compositionOrOperationOf, isAddress, isModule, isTestFile, pathBeside, type Located } from "../../offline";
import type { Project } from "../project/project";
import { startsWith, type Found, type Spot, type YamlFile } from "../text/yaml-file";
import { CompiledGraph } from "./compiled-graph";
import { GraphSubject } from "./graph";
import type { Subject } from "./subject";
import { TestSubject } from "./test";

/** Where a module is in the graph that is put around it. */
const MODULE_IN_GRAPH: Path = ["imports", 0, "source"];

export async function subjectsIn(file: YamlFile, project: Project): Promise<Subject[]> {
  return (await Promise.all(file.objects.map((object) => subjectsOf(object, project)))).flat();
}

/** The subject that a scalar is in, and its spot there. */
export async function subjectAround(
  { object, path, inKey }: Found,
  project: Project,
): Promise<{ subject: Subject; spot: Spot } | undefined> {
  const subjects = await subjectsOf(object, project);
  const subject = subjects.find(({ root }) => startsWith(path, root.path) && path.length > root.path.length);
  return subject && { subject, spot: { path: [...subject.ownPath, ...path.slice(subject.root.path.length)], inKey } };
}

async function subjectsOf(object: Located, project: Project): Promise<Subject[]> {
  if (isTestFile(object)) return [new TestSubject(object, await testedBy(object, project))];
  const graphs = await graphsOf(object, project);
  return graphs.map((graph) => new GraphSubject(graph, isModule(object) ? MODULE_IN_GRAPH : []));
}

async function graphsOf(object: Located, project: Project): Promise<CompiledGraph[]> {
  const composition = compositionOrOperationOf(object);
  if (!composition) return [];
  const { steps } = await project.link(composition);
  return steps.map(({ input }) => new CompiledGraph(input, composition, project));
}

async function testedBy(tests: Located, project: Project): Promise<CompiledGraph[]> {
  const path = textAt(tests.value, "composition");
  const objects = !path || isAddress(path) ? [] : (project.read(pathBeside(tests, path))?.objects ?? []);
  const tested = objects.find((object) => compositionOrOperationOf(object)?.steps.length);
  return tested ? graphsOf(tested, project) : [];
}
