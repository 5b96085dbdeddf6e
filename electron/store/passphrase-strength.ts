import { BelayError } from '#shared/errors';

/** On zxcvbn's scale of 0 to 4: at least 10^8 guesses. */
const MIN_SCORE = 3;
const CONTEXT_WORDS = ['belay', 'passphrase', 'vault', 'backup'];

/** Throws `bad_input` if `passphrase` is too weak to be a new one. The dictionaries load on the first call. */
export async function assertStrongPassphrase(passphrase: string): Promise<void> {
  const [{ ZxcvbnFactory }, common, english] = await Promise.all([
    import('@zxcvbn-ts/core'),
    import('@zxcvbn-ts/language-common'),
    import('@zxcvbn-ts/language-en'),
  ]);
  const estimator = new ZxcvbnFactory({
    dictionary: { ...common.dictionary, ...english.dictionary },
    graphs: common.adjacencyGraphs,
    translations: english.translations,
  });
  const { score, feedback } = estimator.check(passphrase.normalize('NFKC'), CONTEXT_WORDS);
  if (score >= MIN_SCORE) return;
  const sentences = ['That passphrase is too easy to guess.', feedback.warning, 'Use four or more unrelated words.'];
  throw new BelayError('bad_input', sentences.filter(Boolean).join(' '));
}
