import { z } from 'zod';

const Text = z.strictObject({ type: z.literal('text'), text: z.string().min(1) });

const Image = z.strictObject({
  type: z.literal('image'),
  data: z.string().startsWith('iVBORw0KGgo', 'is not a PNG'),
  mime_type: z.literal('image/png'),
  resolution: z.enum(['low', 'medium', 'high', 'ultra_high']).optional(),
});

const Content = z.array(z.discriminatedUnion('type', [Text, Image])).min(1);
export type Content = z.infer<typeof Content>;

const Step = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('user_input'), content: Content }),
  z.strictObject({ type: z.literal('thought'), signature: z.string(), summary: Content.optional() }),
  z.strictObject({ type: z.literal('model_output'), content: Content }),
  z.strictObject({
    type: z.literal('function_call'),
    id: z.string(),
    name: z.string(),
    arguments: z.record(z.string(), z.unknown()),
  }),
  z.strictObject({
    type: z.literal('function_result'),
    call_id: z.string(),
    name: z.string(),
    result: Content,
    is_error: z.boolean().optional(),
  }),
]);
export type Step = z.infer<typeof Step>;

/** The schema keywords of Gemini's function-calling guide. Nullable types and `additionalProperties` are not among them. */
const ParameterSchema = z.strictObject({
  type: z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean']),
  description: z.string().optional(),
  enum: z.array(z.string()).optional(),
  required: z.array(z.string()).optional(),
  get items(): z.ZodType {
    return ParameterSchema.optional();
  },
  get properties(): z.ZodType {
    return z.record(z.string(), ParameterSchema).optional();
  },
});

const Tool = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('computer_use'),
    environment: z.literal('browser'),
    enable_prompt_injection_detection: z.boolean().optional(),
    excluded_predefined_functions: z.array(z.string()).optional(),
  }),
  z.strictObject({
    type: z.literal('function'),
    name: z.string().regex(/^[a-zA-Z_][\w.-]{0,63}$/),
    description: z.string(),
    parameters: ParameterSchema.optional(),
  }),
]);

/** The part of the Interactions API that a computer-use client needs. Anything else is refused. */
export const InteractionRequest = z.strictObject({
  model: z.string().min(1),
  // Neither is inherited from the previous interaction, so a client must send both on every turn.
  system_instruction: z.string().min(1),
  tools: z.array(Tool).refine((tools) => tools.some((tool) => tool.type === 'computer_use'), 'lacks computer_use'),
  input: z.array(Step).min(1),
  previous_interaction_id: z.string().optional(),
  store: z.boolean().default(true),
  stream: z.literal(false).optional(),
  generation_config: z
    .strictObject({
      thinking_level: z.enum(['minimal', 'low', 'medium', 'high', 'xhigh']).optional(),
      thinking_summaries: z.enum(['auto', 'none']).optional(),
      max_output_tokens: z.int().positive().optional(),
    })
    .optional(),
});
