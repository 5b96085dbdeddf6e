import { z } from 'zod';

export const SensitivePageKind = z.enum(['password_change', 'payment', 'settings', 'account_deletion']);
export type SensitivePageKind = z.infer<typeof SensitivePageKind>;

export const PageKind = z.enum([
  'ordinary',
  'login',
  'captcha',
  'verification',
  'risk_warning',
  'permission',
  ...SensitivePageKind.options,
]);
export type PageKind = z.infer<typeof PageKind>;

/** A control that takes a value. Its value is never part of the facts. */
export interface FieldFacts {
  /** An input's type, or `textarea`, `select` or `editor` (content-editable). */
  type: string;
  autocomplete: string;
  /** Whatever names it: label, placeholder, `name` and `id`. */
  labels: string[];
  maxLength: number | null;
  /** One of 4 to 8 alike, adjacent inputs that each take one character. */
  isCodeBox?: boolean;
  /** Its form also holds a password field that a person cannot see. */
  formHasHiddenPassword?: boolean;
}

/** The start of one part of a page, in reading order. */
export interface RegionFacts {
  headings: string[];
  /** Leaves out tables, lists of records, quotations and code: what they say is data, not the site speaking. */
  text: string;
  /** Buttons, and links that look like them. */
  buttons: string[];
  fields: FieldFacts[];
  /** How many table rows, list items, figures and the like it shows, as far as it was read. */
  records: number;
  /** Links from its first heading on, or all of them if it has no heading. */
  linkCount?: number;
  /** It shows an author, a timestamp or several labelled values, as a message or ticket does. */
  hasMetadata?: boolean;
  /** It shows a canvas or a frame. */
  hasEmbed?: boolean;
  /** It is marked up as an article. */
  article: boolean;
}

/** A notice with which a page reports the result of something. */
export interface PageMessage {
  text: string;
  /** By its markup or its colour. `alert` has the role of one and no other sign. */
  tone: 'error' | 'success' | 'alert' | 'neutral';
}

export interface PageStructure {
  /** The content, without header, navigation, sidebars, footer and dialogs. */
  main: RegionFacts;
  /** The open dialogs. */
  dialogs: RegionFacts[];
  /** Fields in the header, sidebars and footer. */
  edgeFields: FieldFacts[];
  /** Texts of alerts and warning banners. */
  alerts: string[];
  /** Alerts, status messages, error texts and invalid fields. */
  messages?: PageMessage[];
  /** A challenge widget that is shown and unanswered. */
  challenge: string | null;
}

/** What one document shows, collected inside it. The guards judge pages from this alone. */
export interface FrameFacts {
  url: string;
  title: string;
  /** The document's declared language, or empty. */
  language: string;
  /** Visible text, shadow roots and field values included, password fields left out. */
  text: string;
  /** Absent when the document could not be read, as on an error page. */
  structure?: PageStructure;
}

export interface PageFacts extends FrameFacts {
  /** HTTP status of the top document, when it came from the network. */
  status: number | null;
  /** The visible child frames. */
  frames: FrameFacts[];
}

/** What the guards need to know of the element that an action is about to touch. */
export interface ElementFacts {
  role: string;
  name: string;
  /** The absolute address, when the element is a link or inside one. */
  href: string | null;
  /** A script handles the link, or it names a method or a confirmation: it acts, and does not only lead somewhere. */
  scripted?: boolean;
  /** Ids, classes and icon names, which are all that an unlabelled button has. */
  hints?: string;
  field?: FieldFacts;
  /** Pressing it submits its form. */
  submits?: boolean;
  form?: FormFacts;
  /** The start of the text of the dialog that holds it. */
  dialogText?: string;
  /** Where it stands, when that tells what it does. */
  within?: 'navigation' | 'column_header' | 'search' | 'cookie_notice';
}

/** A form, or the group of fields around an element where a page has no form. */
export interface FormFacts {
  action: string | null;
  fields: FieldFacts[];
  /** The name of the button that Enter in one of its fields would press. */
  submitName: string | null;
}
