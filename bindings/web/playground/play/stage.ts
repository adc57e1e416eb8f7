// A project's model and clips, loaded once. Its graph is swapped in after each edit, with the library as the judge.
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import { loadTake, SinewError, type Clip, type Graph, type MaskOptions, type Model } from 'sinew/studio';
import type { Problem, Take } from 'sinew/studio';
import { bodyOf, unfold } from '../document/forms.js';
import { isObject, type ClipEvent, type ClipHolder, type Json } from '../document/graph.js';
import { write } from '../document/json.js';
import { Skeleton } from '../document/masks.js';
import { normalize } from '../document/paths.js';
import { describe, placeInGraph, placeInTake, type PlacedProblem } from '../document/places.js';
import { firstGraph, graphPath, sourcesOf, takeFile, takePath, type Files, type Project } from '../document/project.js';
import { changed } from '../work/store.js';
import { Shelf, type Finder } from './shelf.js';

/** A take's keys that replace its graph's, and those that add to them. */
const REPLACING = ['rootMotion', 'springs', 'feet'];
const OVERLAYS = [...REPLACING, 'constraints', 'expressions', 'correctives', 'gaze'];

export function problemsOf(error: unknown): Problem[] {
  if (error instanceof SinewError && error.problems.length) return [...error.problems];
  return [{ severity: 'ERROR', message: (error as Error).message, file: null, line: 0, column: 0 }];
}

export function place(project: Project, problems: Problem[]): PlacedProblem[] {
  if (!problems.length) return [];
  const [graph, take] = [write(project.graph), write(takeFile(project))];
  const placeOf = (problem: Problem) => {
    if (problem.file === graphPath(project)) return placeInGraph(project.graph, graph, problem);
    return problem.file === takePath(project) ? placeInTake(project.graph, take, problem) : {};
  };
  return problems.map((problem) => ({ ...problem, place: placeOf(problem) }));
}

/** Loads a project as the program would load its download. */
export function openWhole(project: Project, shelf: Shelf, onWarning?: (problem: Problem) => void): Promise<Take> {
  const graph = new Blob([write(project.graph)]);
  const files = (path: string) => (normalize(path) === graphPath(project) ? graph : shelf.find(path));
  return loadTake(new Blob([write(takeFile(project))]), { name: takePath(project), files, onWarning });
}

/** What of a project takes a new load when it changes. */
function scenery(project: Project, withClips = true): Project {
  const later = ['script', 'events', 'duration', 'fps', ...(withClips ? [] : ['clips', 'humanoid'])];
  const take = Object.fromEntries(Object.entries(project.take).filter(([key]) => !later.includes(key)));
  const { clips } = bodyOf(project.graph) as ClipHolder;
  const graph = { ...firstGraph([]), ...(withClips && clips && { clips }) };
  const model = project.take.model;
  return { ...project, graph, take: { ...take, model, ...(!project.sealed && { graph: graphPath(project) }) } };
}

function withoutFaultySources(project: Project, problems: PlacedProblem[]): Project {
  const faulty = problems.flatMap(({ severity, place }) => (severity === 'ERROR' && place.source) || []);
  return changed(project, (graph, take) => {
    for (const [name, holder] of Object.entries({ graph, take }))
      holder.clips &&= holder.clips.filter(
        (_, index) => !faulty.some((each) => each.holder === name && each.index === index),
      );
  });
}

const keyOf = (project: Project): string => JSON.stringify([scenery(project).take, scenery(project).graph]);

/** The graph's text with its `clips` blanked, which are loaded already. Lines and columns stay as they are. */
function withoutClips(graph: Json): string {
  const text = write(graph);
  if (!bodyOf(graph).clips) return text;
  const { offset, length } = findNodeAtLocation(parseTree(text)!, graph.clips ? ['clips'] : ['data', 'clips'])!;
  const [start, end] = [offset + 1, offset + length - 1];
  return text.slice(0, start) + text.slice(start, end).replace(/[^\n]/g, ' ') + text.slice(end);
}

function overlay(own: unknown, more: unknown): unknown {
  // `true` stands for the model's own constraints, alone or in a list.
  if (own && [own, more].some(Array.isArray)) return [own, more].flat();
  return isObject(own) && isObject(more) ? { ...own, ...more } : more;
}

export class Stage {
  readonly model: Model;
  readonly skeleton: Skeleton;
  /** With the events of their files. */
  readonly clips: Clip[];
  readonly files: Files;
  /** The paths that were asked for in vain. */
  readonly missing: string[];
  readonly #key: string;
  readonly #paths: MaskOptions;
  /** The events that each clip has been given, as text. */
  readonly #events = new Map<string, string | undefined>();

  private constructor(
    project: Project,
    readonly take: Take,
    shelf: Shelf,
    /** Of the model and the clips' files. */
    readonly problems: PlacedProblem[],
  ) {
    const { rootBone, entityName, skipUnknown } = project.take;
    const { animator } = take;
    this.#key = keyOf(project);
    this.#paths = { rootBone, entityName, skipUnknown };
    this.model = take.models[0];
    this.skeleton = new Skeleton(this.model, this.#paths);
    // Of two clips with one name, the name means the later.
    this.clips = [...new Map(animator.clips.map((name, index) => [name, animator.findClip(index)])).values()];
    this.files = shelf.files;
    this.missing = [...shelf.missing];
  }

  /** It throws if the model does not load. If only some clips do not, it opens without those, so that they can be mended. */
  static async open(project: Project, more?: Finder): Promise<Stage> {
    const shelf = new Shelf(project.files, more);
    const loaded = scenery(project);
    let problems: Problem[] = [];
    const take = await openWhole(loaded, shelf, (problem) => problems.push(problem))
      .catch((error: unknown) => {
        problems = problemsOf(error);
        return openWhole(withoutFaultySources(loaded, place(loaded, problems)), shelf);
      })
      .catch(() => openWhole(scenery(project, false), shelf));
    // The texts that were loaded are not those that the user has, so their lines would mislead.
    const isOurs = ({ file }: Problem) => file === graphPath(project) || file === takePath(project);
    const fileOf = ({ place: { source } }: PlacedProblem) =>
      sourcesOf(project).find(({ holder, index }) => holder === source?.holder && index === source.index)?.path;
    const placed = place(loaded, problems).map((each) =>
      isOurs(each) ? { ...each, file: fileOf(each) ?? each.file, line: 0, column: 0 } : each,
    );
    return new Stage(project, take, shelf, placed);
  }

  fits(project: Project): boolean {
    return project.files === this.files && keyOf(project) === this.#key;
  }

  /** The clips with the project's events. */
  readonly playingClips = (): Clip[] => this.clips.map(({ name }) => this.take.animator.findClip(name));

  /** The graph that the project's take plays. It throws if that has an error. */
  createGraph(project: Project, silent: readonly string[] = []): Graph {
    const played = changed(project, (graph, take) => {
      const keys = graph as unknown as Json;
      delete graph.clips;
      delete graph.events;
      for (const key of OVERLAYS.filter((each) => take[each] !== undefined))
        keys[key] = REPLACING.includes(key) ? take[key] : overlay(keys[key], take[key]);
      for (const layer of graph.layers.filter(({ name }) => silent.includes(name))) {
        layer.weight = 0;
        delete layer.weightParameter;
      }
    });
    return this.#load(JSON.stringify(played.graph), graphPath(project));
  }

  /** A graph's errors, in words. */
  faultsOf(graph: Json, name: string): string[] {
    return this.#judge(write(graph), name)
      .problems.filter(({ severity }) => severity === 'ERROR')
      .map(describe);
  }

  /** Plays a project's graph from here on, unless that has an error. Gives its problems. */
  apply(project: Project, silent: readonly string[]): PlacedProblem[] {
    if (project.sealed) return [];
    const problems = this.#setEvents(project);
    const judged = this.#judge(withoutClips(project.graph), graphPath(project));
    let { graph } = judged;
    try {
      const differs = silent.length || bodyOf(project.graph).events || OVERLAYS.some((key) => key in project.take);
      if (graph && differs) graph = this.createGraph(project, silent);
      if (graph) this.take.animator.loadStateGraph(graph);
    } catch (error) {
      problems.push(...problemsOf(error).map((each) => ({ ...each, line: 0, column: 0, place: {} })));
    }
    judged.graph?.dispose();
    graph?.dispose();
    return [...place(project, judged.problems), ...problems];
  }

  /** A clip's events: the take's, or else the graph's, or else its file's. */
  eventsOf(project: Project, name: string): ClipEvent[] {
    return this.#givenEvents(project, name) ?? this.clips.find((clip) => clip.name === name)?.events ?? [];
  }

  dispose(): void {
    for (const clip of this.clips) clip.dispose();
    this.take.dispose();
  }

  #givenEvents({ take, graph }: Project, name: string): ClipEvent[] | undefined {
    return [take.events, unfold(graph).events].find((events) => events && Object.hasOwn(events, name))?.[name];
  }

  #setEvents(project: Project): PlacedProblem[] {
    return this.clips.flatMap((clip) => {
      const events = this.#givenEvents(project, clip.name);
      const text = JSON.stringify(events);
      if (text === this.#events.get(clip.name)) return [];
      try {
        const given = events ? clip.withEvents(events.map((event) => ({ ...event }))) : clip;
        this.take.animator.setClip(given);
        if (given !== clip) given.dispose();
        this.#events.set(clip.name, text);
        return [];
      } catch (error) {
        return problemsOf(error).map((problem) => ({ ...problem, place: { clip: clip.name } }));
      }
    });
  }

  #load(text: string, name: string, onWarning?: (problem: Problem) => void): Graph {
    const clips = this.playingClips();
    try {
      return this.model.createGraph(text, { ...this.#paths, name, clips, onWarning });
    } finally {
      for (const clip of clips) clip.dispose();
    }
  }

  #judge(text: string, name: string): { graph?: Graph; problems: Problem[] } {
    const problems: Problem[] = [];
    try {
      return { graph: this.#load(text, name, (problem) => problems.push(problem)), problems };
    } catch (error) {
      return { problems: problemsOf(error) };
    }
  }
}
