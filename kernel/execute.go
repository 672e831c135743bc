package kernel

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"lakescript/session"
	"lakescript/session/notebook"
)

// burstGap is the longest pause between two cells of one "Run All".
const burstGap = 40 * time.Millisecond

// longestEcho is how much of a cell is repeated to the clients. The copies of a huge one could pass the memory
// limit before it had been refused.
const longestEcho = 1 << 20

func (k *kernel) execute(ctx context.Context, r *request, content executeRequest) executeReply {
	cell := notebook.Cell{Name: "Cell", Text: content.Code}
	counted := content.StoreHistory && !content.Silent
	if counted {
		k.count++
		cell.Name = "Cell [" + strconv.Itoa(k.count) + "]"
	}
	out := &output{publish: func(string, any) {}, count: k.count, progress: progressDisplay{attended: content.AllowStdin}}
	if !content.Silent {
		out.publish = func(kind string, content any) { k.publish(r, kind, content) }
		out.publish("execute_input", executeInput{content.Code[:min(len(content.Code), longestEcho)], k.count})
		defer k.session.Watch(ctx, k.debug.debugger)()
	}
	failure := k.session.RunWithProgress(ctx, cell, out.show, out.showProgress)
	out.flushNotes()
	if counted {
		k.history.add(historyEntry{k.count, content.Code, out.lastText})
	}
	if failure == nil {
		return executeReply{succeeded, k.count, k.evaluate(ctx, content.UserExpressions), []struct{}{}}
	}
	if content.StopOnError && !content.Silent {
		k.doomQueued()
	}
	cause := describe(failure)
	out.publish("error", cause)
	return executeReply{outcome: failed(cause), ExecutionCount: k.count}
}

// doomQueued marks the waiting requests to be aborted. A cell can fail before the next one of a
// "Run All" has even arrived, so the failure is held back until the burst is over. What a client
// sends after it has seen the failure is never aborted.
func (k *kernel) doomQueued() {
	for {
		wait := burstGap - time.Since(*k.lastArrival.Load())
		if wait <= 0 {
			break
		}
		time.Sleep(wait)
	}
	k.doomed = len(k.queue)
}

func (k *kernel) evaluate(ctx context.Context, expressions map[string]string) map[string]expressionResult {
	results := map[string]expressionResult{}
	for _, name := range slices.Sorted(maps.Keys(expressions)) {
		if text, failure := k.session.Evaluate(ctx, expressions[name]); failure != nil {
			results[name] = expressionResult{outcome: failed(describe(failure))}
		} else {
			results[name] = expressionResult{outcome: succeeded, Data: mimeBundle{Text: text}}
		}
	}
	return results
}

func describe(failure *session.Failure) *errorContent {
	return &errorContent{Name: failure.State, Value: failure.Message, Traceback: failure.Traceback(session.ANSI)}
}
