import { Component, type ReactNode } from 'react';
import { messageOf } from '../../common/errors';
import { Button, Icon } from './controls';
import { Placeholder } from './placeholder';

interface Props {
  /** What the children show. After a failure they are tried again when this is another. */
  subject?: unknown;
  fallback: (cause: string, retry: () => void) => ReactNode;
  children: ReactNode;
}

interface State {
  subject?: unknown;
  cause?: string;
}

/** Without one around it, a component that throws makes React empty the whole page. */
export class Boundary extends Component<Props, State> {
  override state: State = { subject: this.props.subject };

  static getDerivedStateFromError(error: unknown): State {
    return { cause: messageOf(error) };
  }

  static getDerivedStateFromProps({ subject }: Props, state: State): State | null {
    return subject === state.subject ? null : { subject, cause: undefined };
  }

  override render(): ReactNode {
    const { cause } = this.state;
    return cause === undefined
      ? this.props.children
      : this.props.fallback(cause, () => this.setState({ cause: undefined }));
  }
}

type PartProps = Omit<Props, 'fallback'> & { name: string };

/** One row or card among others. `name` is what the user would call it. */
export function PartBoundary({ name, subject, children }: PartProps): ReactNode {
  const fallback = (cause: string): ReactNode => (
    <div className="line fault" role="note">
      <Icon name="error" />
      <span className="grow">
        Cannot show this {name}: {cause}
      </span>
    </div>
  );
  return <Boundary {...{ subject, fallback }}>{children}</Boundary>;
}

export function PageBoundary({ children }: Pick<Props, 'children'>): ReactNode {
  const fallback = (cause: string, retry: () => void): ReactNode => (
    <Placeholder icon="error" title="Cannot show this page">
      <p>Your agents go on, and the record is whole.</p>
      <p role="alert">{cause}</p>
      <Button isPrimary onClick={retry}>
        Reload
      </Button>
    </Placeholder>
  );
  return <Boundary fallback={fallback}>{children}</Boundary>;
}
