// Encrypts what the hosted gateway stores or hands out, with keys made from LOOKOUT_GATEWAY_SECRET.
import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];

const derive = (secret: string, purpose: string, bytes: number): Buffer =>
  Buffer.from(hkdfSync('sha256', secret, 'lookout gateway', purpose, bytes));

/** A sealed text opens only for the `subject` that it was sealed for, so it cannot be moved to another user or use. */
export class Sealer {
  readonly keyId: string;
  readonly #keys: Map<string, Buffer>;
  readonly #digestKey: Buffer;

  /** The first secret seals, and all of them open. */
  constructor(secrets: string[]) {
    this.#keys = new Map(secrets.map((secret) => [derive(secret, 'id', 4).toString('hex'), derive(secret, 'key', 32)]));
    this.keyId = [...this.#keys.keys()][0] as string;
    this.#digestKey = derive(secrets[0] as string, 'digest', 32);
  }

  /** Equal for equal texts. Without the secret, nobody can test a guess against it. */
  digest(text: string): string {
    return createHmac('sha256', this.#digestKey).update(text).digest('base64url');
  }

  seal(subject: string[], value: unknown): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#keys.get(this.keyId) as Buffer, nonce);
    cipher.setAAD(Buffer.from(JSON.stringify(subject)));
    const parts = [nonce, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()];
    return `${this.keyId}.${Buffer.concat(parts).toString('base64url')}`;
  }

  open<Value>(subject: string[], sealed: string): Value | undefined {
    const [keyId = '', text = ''] = sealed.split('.');
    const [key, bytes] = [this.#keys.get(keyId), Buffer.from(text, 'base64url')];
    if (!key || bytes.length < NONCE_BYTES + TAG_BYTES) return undefined;
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAAD(Buffer.from(JSON.stringify(subject))).setAuthTag(bytes.subarray(-TAG_BYTES));
    try {
      return JSON.parse(
        Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString(),
      );
    } catch {
      return undefined;
    }
  }
}
