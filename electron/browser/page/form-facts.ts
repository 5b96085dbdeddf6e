import type { FieldFacts } from '#shared/page';
import { findCodeBoxes } from './code-boxes';
import { describeField } from './field-facts';
import { getFieldVisibility } from './field-visibility';
import { formOf } from './forms';

/**
 * Describes `shownFields` for page detection, without the decoys: fields that a person cannot see while another field
 * of the same form is visible. A form that is invisible as a whole may be fading in, and keeps its fields.
 */
export function describeShownFields(shownFields: Element[], allFields: Element[]): Map<Element, FieldFacts> {
  const visibleFields = new Set(shownFields.filter((field) => getFieldVisibility(field) === 'visible'));
  const visibleForms = new Set([...visibleFields].map(formOf));
  const fields = shownFields.filter((field) => visibleFields.has(field) || !visibleForms.has(formOf(field)));
  const codeBoxes = new Set<Element>(findCodeBoxes(fields));
  const hiddenPasswords = allFields.filter((field) => field.matches('[type=password]') && !fields.includes(field));
  const formsWithHiddenPassword = new Set(hiddenPasswords.map(formOf).filter(Boolean));
  return new Map(
    fields.map((field) => [
      field,
      {
        ...describeField(field),
        ...(codeBoxes.has(field) && { isCodeBox: true }),
        ...(formsWithHiddenPassword.has(formOf(field)) && { formHasHiddenPassword: true }),
      },
    ]),
  );
}
