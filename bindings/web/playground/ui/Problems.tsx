// The library's problems: all of them in a list, and each again where it belongs.
import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import { describe, type Place, type PlacedProblem } from '../document/places.js';
import { counted } from '../document/removals.js';
import { useLive } from '../play/live.js';
import { goTo } from '../work/store.js';

const MOST_LISTED = 100;

export const useProblems = (): PlacedProblem[] => useLive(({ problems }) => problems);

/** The class of the worst problem, for marking a thing that has any. */
export const worst = (problems: PlacedProblem[], at: (place: Place) => unknown): string =>
  problems.find(({ place }) => at(place))?.severity.toLowerCase() ?? '';

function Sign({ severity }: Pick<PlacedProblem, 'severity'>) {
  return severity === 'ERROR' ? (
    <CircleX size={14} aria-label="Error" />
  ) : (
    <TriangleAlert size={14} aria-label="Warning" />
  );
}

export function ProblemsAt({ at }: { at: (place: Place) => unknown }) {
  const found = useProblems().filter(({ place }) => at(place));
  return found.slice(0, MOST_LISTED).map(({ severity, message }, index) => (
    <p key={index} className={`problem ${severity.toLowerCase()}`}>
      <Sign severity={severity} />
      <span>{message}</span>
    </p>
  ));
}

/** The other warnings are marked in place, and come and go as a graph is built. */
const isUnmarked = ({ place }: PlacedProblem) => place.state === undefined && !place.transition;

export function Problems() {
  const problems = useProblems();
  const errors = problems.filter(({ severity }) => severity === 'ERROR').length;
  const summary = [...counted(errors, 'error'), ...counted(problems.length - errors, 'warning')].join(', ');
  if (!summary)
    return (
      <p className="problems fine" role="status">
        <CircleCheck size={14} aria-hidden /> No problems
      </p>
    );
  return (
    <details className="problems" aria-label="Problems" open={errors > 0 || problems.some(isUnmarked)}>
      <summary role="status" className={errors ? 'error' : 'warning'}>
        {summary}
        {errors > 0 && <span className="quiet">. The character plays the last set-up that had no error.</span>}
      </summary>
      <div>
        {problems.slice(0, MOST_LISTED).map((problem, index) => (
          <button
            key={index}
            type="button"
            className={`problem ${problem.severity.toLowerCase()}`}
            onClick={() => goTo(problem.place)}
          >
            <Sign severity={problem.severity} />
            <span>{describe(problem)}</span>
          </button>
        ))}
        {problems.length > MOST_LISTED && <p className="quiet">and {problems.length - MOST_LISTED} more</p>}
      </div>
    </details>
  );
}
