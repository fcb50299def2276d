import type { MouseEvent, ReactNode } from 'react';

/** A codicon. It is decoration unless it has a label. */
export function Icon({ name, label }: { name: string; label?: string }): ReactNode {
  const spin = name === 'loading' ? ' codicon-modifier-spin' : '';
  const meaning = label
    ? { role: 'img', 'aria-label': label, title: label }
    : { 'aria-hidden': true };
  return <span className={`codicon codicon-${name}${spin}`} {...meaning} />;
}

interface ButtonProps {
  onClick: () => void;
  children: ReactNode;
}

export function Button({
  isPrimary,
  onClick,
  children,
}: ButtonProps & { isPrimary?: boolean }): ReactNode {
  // The second click of a double click could land on the next request's Allow.
  const onFirstClick = (event: MouseEvent): void => {
    if (event.detail <= 1) {
      onClick();
    }
  };
  return (
    <button
      type="button"
      className={isPrimary ? 'button primary' : 'button'}
      onClick={onFirstClick}
    >
      {children}
    </button>
  );
}

export function LinkButton({
  isExpanded,
  onClick,
  children,
}: ButtonProps & { isExpanded?: boolean }): ReactNode {
  return (
    <button type="button" className="link-button" aria-expanded={isExpanded} onClick={onClick}>
      {children}
    </button>
  );
}

interface IconButtonProps {
  icon: string;
  label: string;
  isDisabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, isDisabled, onClick }: IconButtonProps): ReactNode {
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={label}
      title={label}
      disabled={isDisabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
