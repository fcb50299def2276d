import { refuseLinePast } from '../../intricacy';
import type { ShellParser, SyntaxNode } from '../syntax';
import { descendants, faultInTree } from './faults';
import { restoreLostWords } from './lost-words';
import { extendCommand, readTest, readWords } from './read-command';
import { MISREAD, type WordContext } from './read-word';
import { literalWord, type RawWord, type SimpleCommand, type Step } from './step';

/** Far more than any command needs. A quoted here-document may hold a whole file, and is quickly read. */
const MOST_LENGTH = 200_000;

/** A step, or an operator between steps. */
type Link = Step | string;

/** `fault` hears why the line is not fully understood. The steps are then only a best guess. */
export function readLine(line: string, parse: ShellParser, fault: (reason: string) => void): Step {
  // The grammar takes quadratic time in the length of a row.
  const longest = line.split('\n').reduce((most, row) => Math.max(most, row.length), 0);
  refuseLinePast(MOST_LENGTH, longest, 'characters without a line break');
  const root = parse(line);
  const length = line.length - lengthOfQuotedDocuments(root);
  refuseLinePast(MOST_LENGTH, length, 'characters outside quoted here-documents');
  restoreLostWords(root, line);
  const reason = faultInTree(root, line);
  if (reason !== undefined) {
    fault(reason);
  }
  const substitutions = new Map(
    descendants(root)
      .filter(({ type }) => type.endsWith('_substitution'))
      .map((node) => [node.start + node.text.search(/\S/), node]),
  );
  const context: WordContext = {
    fault,
    readLine: (inner) => readLine(inner, parse, fault),
    substitutionAt: (start) => {
      const node = substitutions.get(start);
      return node && { text: node.text.trimStart(), body: sequence(node.children, context) };
    },
  };
  return sequence(root.children, context);
}

function lengthOfQuotedDocuments(root: SyntaxNode): number {
  const opensQuoted = ({ type, text }: SyntaxNode): boolean =>
    type === 'heredoc_start' && /^['"\\]/.test(text);
  return descendants(root)
    .flatMap(({ children }) => (children.some(opensQuoted) ? children : []))
    .filter(({ type }) => type === 'heredoc_body')
    .reduce((sum, { text }) => sum + text.length, 0);
}

function sequence(nodes: SyntaxNode[], context: WordContext): Step {
  return { kind: 'sequence', steps: statements(nodes, context) };
}

function statements(nodes: SyntaxNode[], context: WordContext): Step[] {
  return nodes.flatMap((node, index): Step[] => {
    if (!node.isNamed || node.type === 'comment') {
      return [];
    }
    const body = chain(links(node, context));
    return [nodes[index + 1]?.type === '&' ? { kind: 'subshell', body } : body];
  });
}

/**
 * The grammar groups `a && b > f | c` as `((a && b) > f) | c`, and puts what follows `<<EOF` inside
 * the redirect. So a chain is laid out flat here, and grouped again by `chain`.
 */
function links(node: SyntaxNode, context: WordContext): Link[] {
  if (!node.isNamed) {
    return [node.type];
  }
  switch (node.type) {
    case 'comment':
      return [];
    case 'list':
    case 'pipeline':
    case 'negated_command':
      return node.children.flatMap((child) => links(child, context));
    case 'redirected_statement':
      return redirected(node, context);
    default:
      return [statement(node, context)];
  }
}

function redirected({ children }: SyntaxNode, context: WordContext): Link[] {
  const body = children.find(({ field }) => field === 'body');
  const redirects = children.filter((child) => child !== body);
  const before = body ? links(body, context) : [];
  const last = before.pop() ?? command();
  const isSimple = typeof last !== 'string' && last.kind === 'command';
  const holder = isSimple ? last : command();
  extendCommand(holder, redirects, context);

  const after = redirects
    .filter(({ type }) => type === 'heredoc_redirect')
    .flatMap((redirect) => redirect.children)
    .filter(({ type, field }) => type === 'pipeline' || field === 'operator' || field === 'right')
    .flatMap((child) => links(child, context));
  const step: Link =
    isSimple || typeof last === 'string' ? holder : { kind: 'sequence', steps: [holder, last] };
  return [...before, step, ...after];
}

function chain(all: Link[]): Step {
  const at = all.findLastIndex((link) => link === '&&' || link === '||');
  const operator = all[at];
  if (operator === '&&' || operator === '||') {
    return { kind: operator, left: chain(all.slice(0, at)), right: chain(all.slice(at + 1)) };
  }
  const [only] = all;
  if (all.length === 1 && typeof only === 'object') {
    return only;
  }
  const stages = all.filter((link) => typeof link !== 'string');
  const steps = stages.map((stage, index): Step => {
    const body = stage.kind === 'command' ? { ...stage, isPiped: index > 0 } : stage;
    // Zsh runs the last stage in the shell itself.
    return { kind: index === stages.length - 1 ? 'maybe' : 'subshell', body };
  });
  return { kind: 'sequence', steps };
}

function statement(node: SyntaxNode, context: WordContext): Step {
  const { type, children } = node;
  const inRole = (role: string): SyntaxNode[] => children.filter(({ field }) => field === role);
  switch (type) {
    case 'command':
    case 'declaration_command':
    case 'unset_command':
    case 'variable_assignments':
      return commandOf(children, context);
    case 'variable_assignment':
    case 'file_redirect':
      return commandOf([node], context);
    case 'test_command':
      return command(readTest(node, context));
    case 'subshell':
      return { kind: 'subshell', body: sequence(children, context) };
    case 'compound_statement':
    case 'do_group':
      return sequence(children, context);
    case 'if_statement':
    case 'elif_clause':
    case 'else_clause':
    case 'case_statement':
    case 'case_item':
      return branches(node, context);
    case 'while_statement':
      return { kind: 'while', body: branches(node, context) };
    case 'for_statement':
      return {
        kind: 'for',
        variable: inRole('variable')[0]?.text ?? '',
        values: readWords(inRole('value'), context),
        body: sequence(inRole('body'), context),
      };
    case 'function_definition':
      context.fault('a function, which can change what any name runs');
      return { kind: 'maybe', body: sequence(inRole('body'), context) };
    default:
      context.fault(type === 'c_style_for_statement' ? 'a loop that counts by sums' : MISREAD);
      return { kind: 'maybe', body: sequence(inRole('body'), context) };
  }
}

/** The words of a `case` are only expanded, as the arguments of `:` are. */
function branches({ children }: SyntaxNode, context: WordContext): Step {
  const values = children.filter(({ field }) => field === 'value');
  const others = children.filter(({ field }) => field !== 'value');
  const expanded = values.length > 0 ? [literalWord(':'), ...readWords(values, context)] : [];
  const steps = statements(others, context).map((body): Step => ({ kind: 'maybe', body }));
  return { kind: 'sequence', steps: [command(expanded), ...steps] };
}

function commandOf(nodes: SyntaxNode[], context: WordContext): SimpleCommand {
  const made = command();
  extendCommand(made, nodes, context);
  return made;
}

function command(words: RawWord[] = []): SimpleCommand {
  return { kind: 'command', words, redirects: [] };
}
