import { describeBinding, type BindOptions } from './clip.js';
import { addressOf, Handle, keepingModel } from './handle.js';
import { Model } from './model.js';
import { Pose } from './pose.js';
import { fullTransform, type Transform } from './types.js';
import * as check from './wasm/check.js';

function rigsOf(host: Pose, model: Model): [number, number] {
  const { c, runtime, rig } = check.instance(host, Pose, 'host').model;
  void host.address;
  return [rig, c.sinew_model_rig(addressOf(runtime, model, Model, 'model'))];
}

/** A second model that is posed from a character's finished pose: a prop in its hand, or clothes on its joints. */
export class Attachment extends Handle {
  /** @internal */
  static override readonly name = 'Attachment';
  /** In the host's model space. */
  readonly pose: Pose;
  readonly #host: Pose;

  private constructor(host: Pose, model: Model, address: number) {
    super(
      model.runtime,
      address,
      keepingModel(model.runtime, model.c.sinew_attachment_destroy, address, model.address),
    );
    this.#host = host;
    this.pose = new Pose(model, () => this.c.sinew_attachment_pose(this.address));
    this.update();
  }

  /** The origin of `model` follows one of the host's nodes. */
  static prop(host: Pose, model: Model, node: string, offset: Transform = {}): Attachment {
    const rigs = rigsOf(host, model);
    return new Attachment(
      host,
      model,
      model.c.sinew_attachment_create_prop(...rigs, node, fullTransform(offset, 'offset')),
    );
  }

  /** Each node and morph target of `model` follows the host's with its name, and other nodes their parents. */
  static clothing(host: Pose, model: Model, options: BindOptions = {}): Attachment {
    const rigs = rigsOf(host, model);
    const { c, runtime } = model;
    const binding = describeBinding(runtime, options);
    return runtime.collect(
      options,
      () => new Attachment(host, model, c.sinew_attachment_create_clothing(...rigs, binding)),
    );
  }

  /** Follows the host. Call it after each of the host's updates. */
  update(): void {
    this.c.sinew_attachment_update(this.address, this.#host.address);
  }
}
