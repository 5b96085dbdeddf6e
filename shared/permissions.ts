import { z } from 'zod';

export const READS = ['open_page', 'read_status', 'capture_result', 'download_file'] as const;
export const ORDINARY_WRITES = ['submit_form', 'upload_file', 'sign_in'] as const;
/** Approved by a person each time, even when the contract allows them. */
export const SENSITIVE_WRITES = [
  'send_message',
  'change_settings',
  'change_password',
  'submit_payment',
  'delete_data',
] as const;

export const Permission = z.enum([...READS, ...ORDINARY_WRITES, ...SENSITIVE_WRITES]);
export type Permission = z.infer<typeof Permission>;
export const WritePermission = z.enum([...ORDINARY_WRITES, ...SENSITIVE_WRITES]);
export type WritePermission = z.infer<typeof WritePermission>;

interface Grants {
  allowed_actions: readonly Permission[];
  blocked_actions: readonly Permission[];
}

export function isSensitive(permission: Permission): boolean {
  return SENSITIVE_WRITES.some((sensitive) => sensitive === permission);
}

export function permits(contract: Grants, permission: Permission): boolean {
  return contract.allowed_actions.includes(permission) && !contract.blocked_actions.includes(permission);
}

export function isReadOnly(contract: Grants): boolean {
  return WritePermission.options.every((write) => write === 'sign_in' || !permits(contract, write));
}
