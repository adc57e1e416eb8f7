// Which node is which part of the body, in a motion's file and in the character.
import { useMemo } from 'react';
import { humanoidOf, withHumanoid, type Humanoid, type Model, type Role } from 'sinew/studio';
import { isObject, type Json } from '../../document/graph.js';
import { Skeleton } from '../../document/masks.js';
import { Select } from '../Menu.js';

interface Side {
  model: Model;
  /** The corrections so far, or the path of a file of them. */
  given: Json | string | undefined;
  onChange: (corrections: Json) => void;
}

const sided = (...parts: string[]) => ['left', 'right'].flatMap((side) => parts.map((part) => side + part));
const FINGERS = ['Index', 'Middle', 'Ring', 'Little'].flatMap((finger) =>
  ['Proximal', 'Intermediate', 'Distal'].map((bone) => finger + bone),
);
const ROLES = [
  ...['hips', 'spine', 'chest', 'upperChest', 'neck', 'head'],
  ...sided('Shoulder', 'UpperArm', 'LowerArm', 'Hand', 'UpperLeg', 'LowerLeg', 'Foot', 'Toes'),
  ...['jaw', ...sided('Eye')],
  ...sided('ThumbMetacarpal', 'ThumbProximal', 'ThumbDistal', ...FINGERS),
] as Role[];

const inWords = (role: Role) => role.replace(/[A-Z]/g, ' $&').toLowerCase();

function corrected(model: Model, given: Side['given']): Humanoid {
  try {
    const copy = withHumanoid(model, isObject(given) ? given : {});
    const map = humanoidOf(isObject(given) ? copy : model);
    copy.dispose();
    return map;
  } catch {
    return humanoidOf(model); // the problems say what is wrong with the corrections
  }
}

function useColumn({ model, given, onChange }: Side, title: string) {
  const skeleton = useMemo(() => new Skeleton(model, {}), [model]);
  const keys = useMemo(() => model.nodes.map((_, node) => skeleton.keyOf(node)), [model, skeleton]);
  const { roles, doubts, reason } = useMemo(() => corrected(model, given), [model, given]);
  const corrections = isObject(given) ? given : {};
  // Corrections from a file are written out, so that a further one does not lose them.
  const base = typeof given === 'string' ? roles : corrections;
  const cell = (role: Role) => {
    const node = role in corrections ? corrections[role] : roles[role];
    // A correction may name its node in any way.
    const value = typeof node === 'string' ? (keys[skeleton.find(node)] ?? node) : keys[(node ?? -1) as number];
    return (
      <td title={doubts[role]}>
        <Select
          label={`${title}'s ${inWords(role)}`}
          className={doubts[role] ? 'warning' : ''}
          none="none"
          options={keys}
          value={value}
          onChange={(key) => onChange({ ...base, [role]: key ?? null })}
        />
      </td>
    );
  };
  const extras = reason && <p className="problem warning">{`${title}: ${reason}`}</p>;
  return { cell, extras, isHumanoid: !reason };
}

export function BoneMap({ motion, character }: { motion: Side; character: Side }) {
  const [from, to] = [useColumn(motion, 'Motion'), useColumn(character, 'Character')];
  return (
    <details open={!from.isHumanoid || !to.isHumanoid || undefined}>
      <summary>Bone map</summary>
      <p className="quiet">
        Correct what was found wrong, and the other parts are found around it. A yellow one is in doubt.
      </p>
      {from.extras}
      {to.extras}
      <table className="bones">
        <thead>
          <tr>
            <td />
            <th>Motion</th>
            <th>Character</th>
          </tr>
        </thead>
        <tbody>
          {ROLES.map((role) => (
            <tr key={role}>
              <th scope="row">{inWords(role)}</th>
              {from.cell(role)}
              {to.cell(role)}
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}
