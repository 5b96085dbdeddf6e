import { z } from 'zod';
import { Contract } from '#shared/contract';
import { Site } from '#shared/site';

const jsonSchema = (schema: z.ZodType, title: string) => ({ title, ...z.toJSONSchema(schema, { io: 'input' }) });

export const schemas = { task: jsonSchema(Contract, 'Belay task'), site: jsonSchema(Site, 'Belay site') };
