import { useMemo, useState } from 'react';
import type { Detail } from '../detail.ts';
import { hexDump, indented, isJson } from './body-text.ts';
import { ErrorNotice, Text } from './components.tsx';
import { counted } from './format.ts';
import { useCommand } from './server.ts';

const MAX_COLOURED_TOKENS = 5000;

export function decode({ body, isText, size }: Detail) {
  const bytes = Uint8Array.from(atob(body), (each) => each.charCodeAt(0));
  const whole = bytes.length === size;
  // With `stream`, the decoder drops a character that was cut in half at the end of a truncated body.
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes, { stream: !whole });
  return { bytes, text, whole, json: isText && whole && isJson(text) };
}

function Json({ text }: { text: string }) {
  const tokens = indented(text);
  if (tokens.length > MAX_COLOURED_TOKENS) return <Text>{tokens.map((token) => token.text).join('')}</Text>;
  return [...tokens.entries()].map(([at, token]) => (
    <span key={at} className={`json-${token.kind}`}>
      <Text>{token.text}</Text>
    </span>
  ));
}

export function Body({ detail }: { detail: Detail }) {
  const { bytes, text, whole, json } = useMemo(() => decode(detail), [detail]);
  const formats = [...(json ? ['JSON'] : []), ...(detail.isText ? ['Text'] : []), 'Hex'];
  const [format, setFormat] = useState(formats[0]);
  if (detail.size === 0) return <h3>{detail.tombstone ? 'No body: it is a tombstone' : 'The body is empty'}</h3>;
  return (
    <section aria-label="Body">
      <h3>
        Body
        <span className="muted">
          {counted(detail.size, 'byte')}
          {!whole && ', of which this is the start. An export has all.'}
        </span>
        <span className="switch">
          {formats.map((each) => (
            <button key={each} type="button" aria-pressed={each === format} onClick={() => setFormat(each)}>
              {each}
            </button>
          ))}
        </span>
      </h3>
      <pre className={format === 'Hex' ? 'hex' : undefined}>
        {format === 'JSON' && <Json text={text} />}
        {format === 'Text' && <Text>{text}</Text>}
        {format === 'Hex' && hexDump(bytes)}
      </pre>
    </section>
  );
}

interface EditorProps {
  subscription: string;
  letter: string;
  detail: Detail;
  onSent: () => void;
  onCancel: () => void;
}

export function Editor({ subscription, letter, detail, onSent, onCancel }: EditorProps) {
  const { text, json } = useMemo(() => decode(detail), [detail]);
  const [body, setBody] = useState(text);
  const edit = useCommand('edit', subscription);
  // A text area turns every line end into LF.
  const send = (): void =>
    edit.mutate(
      { ref: letter, body: text.includes('\r\n') ? body.replace(/\r?\n/g, '\r\n') : body },
      { onSuccess: onSent },
    );
  return (
    <>
      <div className="content">
        <p>
          The edited body is sent with the same id, key and headers. It takes the place of the original, if that is
          still a dead letter.
        </p>
        <textarea aria-label="Body" spellCheck={false} value={body} onChange={(event) => setBody(event.target.value)} />
        {json && !isJson(body) && <p className="invalid">This is no longer valid JSON.</p>}
        <ErrorNotice error={edit.error} />
      </div>
      <footer>
        <button type="button" className="primary" disabled={edit.isPending} onClick={send}>
          Redrive edited letter
        </button>
        <button type="button" className="quiet" onClick={onCancel}>
          Cancel
        </button>
      </footer>
    </>
  );
}
