import { useEffect, useMemo, useState } from "react";
import { messageOf } from "@/lib/core/errors";
import { apiLink } from "@/lib/core/links";
import { checkReply, FROM_PAGE, readProgress, RequestFailure } from "@/lib/core/reply";
import {
  type ImportOptions,
  importOptionsSchema,
  type ImportProgress,
  importProgressSchema,
  type ImportReport,
  importReportSchema,
} from "@/lib/import/report";
import { type Choices, optionsOf } from "./choices";
import type { Picked } from "./picked-files";

export type Step = { phase: "upload"; bytes: number; totalBytes: number } | ({ phase: "read" } & ImportProgress);

interface Job {
  study: string;
  files: Picked[];
  options: ImportOptions;
  onStep: (step: Step) => void;
  signal?: AbortSignal;
}

const NO_ANSWER = "The server did not answer, or a file changed after it was chosen. If one did, choose it again.";

/** Unlike `fetch`, XMLHttpRequest tells how much of a body has been sent. */
function post(url: string, body: FormData, { onStep, signal }: Job): Promise<Response> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    let answered = false;
    let passedOn = 0;
    const reply = new ReadableStream<Uint8Array>({
      start(controller) {
        const passOn = () => {
          if (!answered) resolve(new Response(reply, { status: request.status }));
          answered = true;
          controller.enqueue(new TextEncoder().encode(request.responseText.slice(passedOn)));
          passedOn = request.responseText.length;
        };
        request.onprogress = () => request.status > 0 && passOn();
        request.onload = () => {
          passOn();
          controller.close();
        };
        request.onerror = request.onabort = () => {
          reject(new RequestFailure(NO_ANSWER, "unavailable"));
          controller.close();
        };
      },
    });
    request.upload.onprogress = ({ loaded, total }) => onStep({ phase: "upload", bytes: loaded, totalBytes: total });
    signal?.addEventListener("abort", () => request.abort());
    request.open("POST", url);
    request.setRequestHeader(FROM_PAGE, "1");
    request.setRequestHeader("accept", "application/x-ndjson");
    request.send(body);
  });
}

async function upload(job: Job): Promise<ImportReport> {
  const body = new FormData();
  body.set("options", JSON.stringify(job.options));
  for (const { file, path, named } of job.files) body.append(named ? "file" : "found", file, path);
  const response = await checkReply(await post(apiLink(job.study, "imports"), body, job));
  const result = await readProgress(response, (step) =>
    job.onStep({ phase: "read", ...importProgressSchema.parse(step) }),
  );
  return importReportSchema.parse(result);
}

/** Long enough to let a word be typed, since every dry run sends the files again. */
const PAUSE_MS = 450;

/** A dry run stores nothing, so any unused name stands for a new study, and typing the real one starts no run. */
const NEW_STUDY = `new-${Math.random().toString(36).slice(2)}`;

interface Answer {
  to: object;
  files: Picked[];
  report: ImportReport | null;
  error: string | null;
}

/** Follows the files and choices with a dry run. The last report of these files stays while the next is on its way. */
export function useDryRun(study: string | null, files: Picked[], choices: Choices) {
  const [attempt, setAttempt] = useState(0);
  const options = JSON.stringify(optionsOf(choices, true));
  const question = useMemo(() => ({ study, files, options, attempt }), [study, files, options, attempt]);
  const [answer, setAnswer] = useState<Answer | null>(null);
  const [progress, setProgress] = useState<{ of: object; step: Step } | null>(null);

  useEffect(() => {
    if (question.files.length === 0) return;
    const stop = new AbortController();
    const asked = { to: question, files: question.files };
    async function run() {
      try {
        const report = await upload({
          study: question.study ?? NEW_STUDY,
          files: question.files,
          options: importOptionsSchema.parse(JSON.parse(question.options)),
          onStep: (step) => setProgress({ of: question, step }),
          signal: stop.signal,
        });
        if (!stop.signal.aborted) setAnswer({ ...asked, report, error: null });
      } catch (thrown) {
        if (stop.signal.aborted) return;
        const error = messageOf(thrown);
        setAnswer((last) => ({ ...asked, report: last?.files === asked.files ? last.report : null, error }));
      }
    }
    const timer = setTimeout(() => void run(), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [question]);

  const answered = answer?.to === question;
  return {
    report: answer?.files === files ? answer.report : null,
    error: answered ? answer.error : null,
    running: files.length > 0 && !answered,
    step: progress?.of === question ? progress.step : null,
    again: () => setAttempt((count) => count + 1),
  };
}

type State =
  | { is: "idle" }
  | { is: "running"; step: Step | null }
  | { is: "done"; report: ImportReport }
  | { is: "failed"; error: string };

export function useImport() {
  const [state, setState] = useState<State>({ is: "idle" });
  const running = state.is === "running";

  useEffect(() => {
    if (!running) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [running]);

  async function start(study: string, files: Picked[], options: ImportOptions): Promise<ImportReport | null> {
    setState({ is: "running", step: null });
    try {
      const report = await upload({ study, files, options, onStep: (step) => setState({ is: "running", step }) });
      setState({ is: "done", report });
      return report;
    } catch (thrown) {
      setState({ is: "failed", error: messageOf(thrown) });
      return null;
    }
  }

  return { state, start, clear: () => setState({ is: "idle" }) };
}
