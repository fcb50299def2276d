import assert from 'node:assert';
import {
  ComponentType,
  GatewayDispatchEvents as Event,
  InteractionType,
  type APIUser,
} from 'discord-api-types/v10';
import { dmBetween, startThread, wake } from './channels';
import { Interaction } from './interaction';
import { compose, edit, publish, remove } from './messages';
import type { Application, Channel, Component, Message, Upload } from './model';
import { channelPayload, memberPayload, messagePayload } from './payloads';
import { permissionsIn } from './permissions';
import { addReaction, removeReaction } from './reactions';
import type { World } from './world';

export interface Saying {
  files?: Upload[];
  /** Its author is pinged, as Discord's app does by default. */
  replyTo?: Message;
  /** As a bot does with `parse: []`. */
  pingsNobody?: boolean;
}

/** Somebody at Discord's app, or another's bot. What they do takes effect at once. */
export class Person {
  constructor(
    private readonly world: World,
    readonly user: APIUser,
  ) {}

  get id(): string {
    return this.user.id;
  }

  get mention(): string {
    return `<@${this.id}>`;
  }

  say(channel: Channel, content: string, { files, replyTo, pingsNobody }: Saying = {}): Message {
    const body = {
      content,
      message_reference: replyTo && { message_id: replyTo.id },
      allowed_mentions: pingsNobody ? { parse: [] } : undefined,
    };
    wake(this.world, channel);
    return publish(this.world, compose(this.world, channel, this.user, body, files));
  }

  edit(message: Message, content: string): void {
    edit(this.world, message, { content });
  }

  delete(message: Message): void {
    remove(this.world, message);
  }

  /** The emoji goes out as it is spelt here. */
  react(message: Message, emoji: string): void {
    addReaction(this.world, message, this.id, emoji);
  }

  unreact(message: Message, emoji: string): void {
    removeReaction(this.world, message, this.id, emoji);
  }

  startThread(where: Message | Channel, name: string): Channel {
    const [parent, from] = 'channel' in where ? [where.channel, where] : [where];
    return startThread(this.world, parent, this.user, { name, from });
  }

  dmWith(bot: { user: APIUser }): Channel {
    return dmBetween(this.world, this.user, bot.user);
  }

  closeDms(): void {
    this.world.closedDms.add(this.id);
  }

  openDms(): void {
    this.world.closedDms.delete(this.id);
  }

  /** `button` is a label, an emoji, or one of `controls` kept from an earlier version. */
  click(message: Message, button: string | Component): Interaction {
    const isIt = ({ label, emoji, disabled }: Component) =>
      !disabled && [label, emoji?.name].includes(button as string);
    const control = typeof button === 'string' ? message.controls.find(isIt) : button;
    assert(control, `There is no button "${String(button)}", only: ${message.buttons.join(', ')}`);
    return this.#use(message, { component_type: control.type, custom_id: control.custom_id });
  }

  /** Chooses in the menu that has options with these labels. */
  select(message: Message, ...labels: string[]): Interaction {
    const menu = message.controls.find((each) => !each.disabled && valuesOf(each, labels));
    assert(menu, `No menu offers ${labels.join(', ')}`);
    assert(labels.length <= (menu.max_values ?? 1), 'The menu takes fewer choices');
    const { type, custom_id } = menu;
    return this.#use(message, { component_type: type, custom_id, values: valuesOf(menu, labels) });
  }

  /** Waits for the modal that `opener` brings up. Each answer is a text, or a menu's labels. */
  async submit(opener: Interaction, ...answers: (string | string[])[]): Promise<Interaction> {
    const { custom_id, components: parts } = await opener.opened();
    const components = parts.map(({ type, component }, index) => ({
      type,
      id: index + 1,
      component: component && filledIn(component, answers.shift()),
    }));
    const { bot, channel, message } = opener;
    const data = { custom_id, components };
    return this.#interact(InteractionType.ModalSubmit, bot, channel, data, message);
  }

  /** Runs a slash command of `bot`, or of the first bot that has registered it. */
  command(
    channel: Channel,
    name: string,
    values: Record<string, string | number | boolean> = {},
    bot = this.world.bots.find(({ commands }) => commands.some((each) => each.name === name)),
  ): Interaction {
    const command = bot?.commands.find((each) => each.name === name);
    assert(command, `/${name} is not registered`);
    const options = Object.entries(values).map(([key, value]) => {
      const option = command.options?.find((each) => each.name === key);
      assert(option, `/${name} has no option ${key}`);
      return { name: key, type: option.type, value };
    });
    const { id, type, guild_id } = command;
    const data = { id, type, name, guild_id, options: options.length > 0 ? options : undefined };
    return this.#interact(InteractionType.ApplicationCommand, bot, channel, data);
  }

  #use(message: Message, data: object): Interaction {
    const bot = this.world.bots.find(({ id }) => id === message.author.id);
    return this.#interact(InteractionType.MessageComponent, bot, message.channel, data, message);
  }

  #interact(
    type: InteractionType,
    bot: Application,
    channel: Channel,
    data: object,
    message?: Message,
  ): Interaction {
    const { world, user } = this;
    const { guild } = channel;
    const interaction = new Interaction(type, bot, channel, world.now, message);
    const permissions = String(permissionsIn(channel, user.id));
    const payload = {
      ...{ id: interaction.id, token: interaction.token, application_id: bot.id, type, data },
      ...{ version: 1, locale: 'en-US', entitlements: [], authorizing_integration_owners: {} },
      app_permissions: String(permissionsIn(channel, bot.id)),
      channel: channelPayload(channel, bot.id),
      channel_id: channel.id,
      message: message && messagePayload(world, message, bot),
      ...(guild
        ? { guild_id: guild.id, member: { ...memberPayload(world, guild, user.id), permissions } }
        : { user }),
    };
    world.interactions.push(interaction);
    world.events.emit({ type: Event.InteractionCreate, only: bot, dataFor: () => payload });
    return interaction;
  }
}

function valuesOf({ options }: Component, labels: string[]): string[] | undefined {
  const values = labels.map((label) => options?.find((each) => each.label === label)?.value);
  return options && !values.includes(undefined) ? values : undefined;
}

function filledIn(input: Component, answer: string | string[] | undefined): object {
  const { type, custom_id, required = true, max_length = 4000 } = input;
  const given = answer ?? input.value ?? (type === ComponentType.TextInput ? '' : []);
  assert(given.length > 0 || !required, `${custom_id} is required`);
  assert(given.length <= max_length, `${custom_id} takes ${max_length} characters`);
  return type === ComponentType.TextInput
    ? { type, custom_id, value: given }
    : { type, custom_id, values: valuesOf(input, [given].flat()) };
}
