package kernel

import (
	"regexp"
	"slices"
	"strings"
)

const (
	historySession = 1 // history does not outlive the process, so there is only one session
	historyLength  = 1000
	historyBytes   = 16 << 20
)

// history holds the latest cells, oldest first.
type history struct {
	entries []historyEntry
	bytes   int
}

type historyEntry struct {
	count        int
	code, output string
}

func (e historyEntry) size() int { return len(e.code) + len(e.output) }

func (h *history) add(entry historyEntry) {
	h.entries = append(h.entries, entry)
	h.bytes += entry.size()
	for len(h.entries) > historyLength || h.bytes > historyBytes {
		h.bytes -= h.entries[0].size()
		h.entries[0] = historyEntry{}
		h.entries = h.entries[1:]
	}
}

func (h *history) answer(query historyRequest) historyReply {
	entries := slices.Clone(h.entries)
	switch query.AccessType {
	case "range":
		entries = slices.DeleteFunc(entries, func(e historyEntry) bool {
			otherSession := query.Session != 0 && query.Session != historySession
			return otherSession || e.count < query.Start || query.Stop > 0 && e.count >= query.Stop
		})
	case "search":
		entries = search(entries, query.Pattern, query.Unique)
	}
	if query.AccessType != "range" && query.Count != nil {
		entries = entries[len(entries)-min(max(*query.Count, 0), len(entries)):]
	}
	reply := historyReply{outcome: succeeded, History: make([][3]any, len(entries))}
	for i, e := range entries {
		reply.History[i] = [3]any{historySession, e.count, e.code}
		if query.Output {
			reply.History[i][2] = [2]string{e.code, e.output}
		}
	}
	return reply
}

// search keeps the entries that match a pattern with * and ?; if unique, only the last of equal ones.
func search(entries []historyEntry, pattern string, unique bool) []historyEntry {
	glob, err := regexp.Compile("(?s)^" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil {
		return nil // the pattern is too long to match anything
	}
	last := map[string]int{}
	for _, e := range entries {
		last[e.code] = e.count
	}
	return slices.DeleteFunc(entries, func(e historyEntry) bool {
		return pattern != "" && !glob.MatchString(e.code) || unique && last[e.code] != e.count
	})
}
