import { z } from 'zod';
import type { Caller } from '../events';

export interface Method<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  input: Input;
  output: Output;
  callers: readonly Caller[];
}

const OPERATORS: readonly Caller[] = ['window', 'cli'];
export const WITH_MCP: readonly Caller[] = [...OPERATORS, 'mcp'];
export const WINDOW_ONLY: readonly Caller[] = ['window'];

/** Declares a method or a topic. It is closed to MCP unless its callers say otherwise. */
export function method<Shape extends z.ZodRawShape, Output extends z.ZodType>(
  input: Shape,
  output: Output,
  callers: readonly Caller[] = OPERATORS,
): Method<z.ZodObject<Shape, z.core.$strict>, Output> {
  return { input: z.strictObject(input), output, callers };
}

export const Id = z.string().min(1).max(300);
export const Done = z.void();

export const paging = { offset: z.int().min(0).default(0), limit: z.int().min(1).max(100_000).default(200) };
export const pageOf = <Row extends z.ZodType>(row: Row) => z.object({ total: z.int(), rows: z.array(row) });
