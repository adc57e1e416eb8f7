// What only a load of the whole take finds. That is slow, so it is done after a pause, and only when it may differ.
import type { Problem } from 'sinew/studio';
import { unfold } from '../document/forms.js';
import { descendants } from '../document/graph.js';
import type { PlacedProblem } from '../document/places.js';
import type { Project } from '../document/project.js';
import { editor } from '../work/store.js';
import { Shelf } from './shelf.js';
import { openWhole, place, problemsOf } from './stage.js';

/** In milliseconds. */
const DELAY = 800;

export class ScriptCheck {
  #subject = '';
  #timer = 0;
  #ofGraph: PlacedProblem[] = [];
  #ofScript: PlacedProblem[] = [];
  /** The graph's warnings that the script answers, as by going to a state that no transition reaches. */
  #answered: string[] = [];

  constructor(private readonly onChange: () => void) {}

  /** A graph's problems as `check` would list them for the take, as far as that is known. */
  amend(ofGraph: PlacedProblem[]): PlacedProblem[] {
    this.#ofGraph = ofGraph;
    return [...ofGraph.filter(({ message }) => !this.#answered.includes(message)), ...this.#ofScript];
  }

  plan(project: Project): void {
    const { layers, parameters } = unfold(project.graph);
    const names = [...parameters, ...layers, ...layers.flatMap(descendants)].map(({ name }) => name);
    const subject = JSON.stringify([project.id, project.take, names, parameters.map(({ type }) => type)]);
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#ofScript = [];
    clearTimeout(this.#timer);
    if (project.take.script?.length) this.#timer = setTimeout(() => void this.#run(subject), DELAY);
    else this.#answered = [];
  }

  async #run(subject: string): Promise<void> {
    const project = editor().project!;
    const warnings = this.#ofGraph.filter(({ severity }) => severity === 'WARNING').map(({ message }) => message);
    let found: Problem[] = [];
    let answered: string[] = [];
    try {
      (await openWhole(project, new Shelf(project.files), (problem) => found.push(problem))).dispose();
      answered = warnings.filter((warning) => !found.some(({ message }) => message === warning));
    } catch (error) {
      found = problemsOf(error);
    }
    if (subject !== this.#subject) return;
    this.#ofScript = place(project, found).filter((problem) => problem.place.command !== undefined);
    this.#answered = answered;
    this.onChange();
  }
}
