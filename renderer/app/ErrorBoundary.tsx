import { CircleX } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { messageOf } from '#shared/errors';
import { Button } from '../ui/Button';
import { EmptyState } from '../ui/Layout';

/** A fault in one screen leaves the others usable, and with them the means to stop a run. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { message?: string }> {
  override state: { message?: string } = {};

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.message === undefined) return this.props.children;
    const retry = <Button onClick={() => this.setState({ message: undefined })}>Try again</Button>;
    return (
      <EmptyState icon={CircleX} title="This screen could not be shown" actions={retry}>
        Runs are not affected. {this.state.message}
      </EmptyState>
    );
  }
}
