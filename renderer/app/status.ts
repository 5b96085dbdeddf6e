import { create } from 'zustand';
import type { Status } from '#shared/api/app';
import { watchQuery } from './query';

export const useStatus = create<{ status?: Status; error?: string }>(() => ({}));

watchQuery('app.status', {}, ['app', 'profiles', 'runs', 'questions'], ({ data, error }) =>
  useStatus.setState((last) => ({ status: data ?? last.status, error })),
);

export function usePractice(): boolean {
  return useStatus(({ status }) => status?.practice ?? false);
}
