package command

import (
	"fmt"
	"strings"
	"time"

	"lakescript/arrowtable"
	"lakescript/arrowtable/types"
	"lakescript/engine/catalog"
	"lakescript/engine/sqlerr"
	"lakescript/engine/syntax"
)

const (
	leastRetainedHours = 168
	retentionCheckKey  = "spark.databricks.delta.retentionDurationCheck.enabled"
)

// optimize compacts the whole table: WHERE and ZORDER BY are only checked. Row groups stand for Delta's files.
func (r Runner) optimize(optimize *syntax.Optimize) (Result, error) {
	relation, err := r.stored(optimize.Table, "OPTIMIZE")
	if err != nil {
		return Result{}, err
	}
	if optimize.Where != nil {
		if err := r.Binder.CheckFilter(relation, optimize.Where); err != nil {
			return Result{}, err
		}
	}
	for _, column := range optimize.ZOrderBy {
		if _, err := r.field(relation.Definition(), column); err != nil {
			return Result{}, sqlerr.ZOrderColumnMissing.New(catalog.Quote(column.String())).At(column.At)
		}
	}
	before := len(relation.Table.Groups())
	relation.Table.Compact()
	rows := catalog.NewRows("path STRING, metrics STRUCT<numFilesAdded: BIGINT, numFilesRemoved: BIGINT>")
	return resultOf(rows.Text(relation.Name.String()).Struct(int64(len(relation.Table.Groups())), int64(before))), nil
}

func (r Runner) vacuum(vacuum *syntax.Vacuum) (Result, error) {
	relation, err := r.stored(vacuum.Table, "VACUUM")
	if err != nil {
		return Result{}, err
	}
	hours := float64(leastRetainedHours)
	if vacuum.RetainHours != nil {
		hours = *vacuum.RetainHours
	}
	if check, _ := r.Settings.Get(retentionCheckKey); hours < leastRetainedHours && !strings.EqualFold(check.Value, "false") {
		return Result{}, sqlerr.RetentionTooShort.New(leastRetainedHours)
	}
	// Versions within one microsecond are stamped ahead of the clock.
	now := max(r.Binder.Env.Clock().UnixMicro(), relation.LastAltered())
	cutoff := now - int64(min(hours*float64(time.Hour/time.Microsecond), float64(now)))
	if !vacuum.DryRun {
		return Result{Notice: fmt.Sprintf("Old versions of %s dropped: %d.", relation.Name, relation.Table.Vacuum(cutoff))}, nil
	}
	var doomed int64
	if kept, err := relation.Table.VersionAt(cutoff); err == nil {
		doomed = kept - relation.Table.OldestVersion()
	}
	return Result{Notice: fmt.Sprintf("Old versions of %s that would be dropped: %d.", relation.Name, doomed)}, nil
}

// analyze only checks names, since tables keep their statistics up to date.
func (r Runner) analyze(analyze *syntax.Analyze) error {
	if analyze.Table.IsZero() {
		_, err := r.schema(analyze.Schema)
		return err
	}
	relation, err := r.stored(analyze.Table, "ANALYZE TABLE")
	if err != nil {
		return err
	}
	return each(analyze.Columns, func(column syntax.Name) error {
		_, err := r.field(relation.Definition(), column)
		return err
	})
}

func (r Runner) restore(restore *syntax.Restore) (Result, error) {
	relation, err := r.table(restore.Table, "RESTORE")
	if err != nil {
		return Result{}, err
	}
	table := relation.Table
	if catalog.Enabled(table.Schema(), catalog.AppendOnlyProperty) {
		return Result{}, sqlerr.AppendOnly.New(relation.Name.Quoted())
	}
	old, err := r.Binder.TableAsOf(relation, restore.AsOf)
	if sqlerr.Is(err, sqlerr.VersionNotFound) {
		sqlerr.From(err).Class = sqlerr.CannotRestore
	}
	if err != nil {
		return Result{}, err
	}
	removed := int64(len(table.Groups()))
	removedSize := table.MemorySize()
	r.replace(table, arrowtable.FromGroups(withPresentCounters(old.Schema(), table.Schema()), old.Share(nil)), "RESTORE")
	rows := catalog.NewRows(`table_size_after_restore BIGINT, num_of_files_after_restore BIGINT, num_removed_files BIGINT,
		num_restored_files BIGINT, removed_files_size BIGINT, restored_files_size BIGINT`)
	size, groups := table.MemorySize(), int64(len(table.Groups()))
	return resultOf(rows.Int(size, groups, removed, groups, removedSize, size)), nil
}

// withPresentCounters keeps a restored table from handing out an identity value twice.
func withPresentCounters(old, present *arrowtable.Schema) *arrowtable.Schema {
	definition := catalog.DefinitionOf(old)
	for _, column := range definition.Columns {
		if at := types.FieldIndex(present.Fields, column.Name); column.Identity != nil && at >= 0 {
			if counter := catalog.IdentityOf(present, at); counter != nil && counter.Used {
				column.Identity.Pass(counter.Last)
			}
		}
	}
	return definition.Schema()
}
