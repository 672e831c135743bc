package syntax

import (
	"lakescript/arrowtable/types"
	"lakescript/engine/sqlerr"
)

// tableElements parses the columns and constraints in parentheses.
func (p *parser) tableElements(table *CreateTable) {
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		if p.atConstraint() {
			table.Constraints = append(table.Constraints, p.constraint(nil))
		} else {
			column := p.columnDef(table)
			table.Columns = append(table.Columns, column)
		}
	}
	p.closeList()
}

// checkColumns refuses what [parser.columnDef] allows only elsewhere.
func (p *parser) checkColumns(columns []ColumnDef, typed bool) {
	for _, column := range columns {
		switch hasType := column.Type.Kind != types.KindNull; {
		case column.Parent != nil || column.Position != (Position{}):
			p.reject(column.At, "only ADD COLUMN can name a field or a position")
		case typed && !hasType:
			p.reject(column.At, "a column needs a data type (other than VOID)")
		case !typed && hasType:
			p.reject(column.At, "the columns of a view take their types from its query")
		}
	}
}

func (p *parser) atConstraint() bool {
	switch p.key {
	case "CONSTRAINT":
		next := p.peek(2) // a constraint's name may spell a type
		return next == "CHECK" || next == "PRIMARY" || next == "FOREIGN" || next == "UNIQUE" || !endsItem(next) && !p.atColumnDef(0)
	case "PRIMARY", "FOREIGN":
		return p.peek(1) == "KEY"
	case "CHECK", "UNIQUE":
		return p.peek(1) == "("
	}
	return false
}

// columnDef parses a column, whose type may be left out as in a view's list. It adds the
// constraints written on the column to table.
func (p *parser) columnDef(table *CreateTable) ColumnDef {
	name := p.staticName()
	last := len(name.Parts) - 1
	column := ColumnDef{Name: name.Parts[last]}
	if last > 0 {
		column.Parent = name.Parts[:last]
	}
	if !endsItem(p.key) && p.key != "COMMENT" {
		column.Type = p.dataType()
	}
	var options seen
	for {
		start := p.tok.Start
		if p.atAny("CONSTRAINT", "PRIMARY", "FOREIGN", "REFERENCES", "UNIQUE", "CHECK") {
			table.Constraints = append(table.Constraints, p.constraint([]string{column.Name}))
			continue
		}
		option := p.columnOption(&column)
		if option == "" {
			column.Node = p.node(name.At.Start)
			return column
		}
		if !options.add(option) {
			p.fail(p.since(start), sqlerr.ColumnOptionTwice, column.Name, option)
		}
	}
}

// columnOption parses one option and returns its name, or the empty string.
func (p *parser) columnOption(column *ColumnDef) string {
	if position := p.position(); position != (Position{}) {
		column.Position = position
		return "FIRST or AFTER"
	}
	option := p.acceptPhrase("NOT NULL", "NULL", "COMMENT", "DEFAULT", "GENERATED", "MASK")
	switch option {
	case "NOT NULL":
		column.NotNull = true
	case "COMMENT":
		column.Comment = p.stringValue()
	case "DEFAULT":
		column.Default = p.expr()
	case "GENERATED":
		p.generated(column)
	case "MASK":
		p.lacks("column masks")
		p.name()
		if p.acceptAll("USING", "COLUMNS") {
			p.skipParentheses()
		}
	}
	return option
}

func (p *parser) position() Position {
	if p.accept("AFTER") {
		return Position{After: p.identifier()}
	}
	return Position{First: p.accept("FIRST")}
}

func (p *parser) generated(column *ColumnDef) {
	always := p.expectAny("ALWAYS", "BY") == "ALWAYS"
	if !always {
		p.expect("DEFAULT")
	}
	p.expect("AS")
	if always && p.key == "(" {
		column.Generated = parenthesized(p, p.expr)
		return
	}
	p.expect("IDENTITY")
	column.Identity = &Identity{Always: always, Start: 1, Step: 1}
	if !p.accept("(") {
		return
	}
	var options seen
	for !p.accept(")") {
		start := p.tok.Start
		option := p.expectAny("START", "INCREMENT", ")")
		if !options.add(option) {
			p.reject(p.since(start), "it is given twice")
		}
		if option == "START" {
			p.expect("WITH")
			column.Identity.Start = p.integer()
		} else {
			p.expect("BY")
			column.Identity.Step = p.integer()
		}
	}
}

// constraint parses a constraint of a table, or one written on a column if columns names it.
func (p *parser) constraint(columns []string) Constraint {
	start := p.tok.Start
	c := Constraint{Columns: columns}
	if p.accept("CONSTRAINT") {
		c.Name = p.identifier()
	}
	switch kind := p.acceptPhrase("CHECK", "PRIMARY KEY", "UNIQUE", "FOREIGN KEY", "EXPECT"); {
	case kind == "CHECK":
		c.Columns, c.Check = nil, parenthesized(p, p.expr)
	case kind == "EXPECT":
		p.lacks("the expectations of pipelines (EXPECT)")
		p.skipParentheses()
		p.acceptPhrase("ON VIOLATION DROP ROW", "ON VIOLATION FAIL UPDATE")
	case kind == "" && (p.key != "REFERENCES" || columns == nil):
		p.expected("CHECK, PRIMARY KEY or FOREIGN KEY")
	default:
		p.keyConstraint(&c, kind)
	}
	for {
		option := p.acceptPhrase("NOT ENFORCED", "ENFORCED", "DEFERRABLE", "INITIALLY DEFERRED", "NORELY", "RELY",
			"ENABLE NOVALIDATE", "MATCH FULL", "ON UPDATE NO ACTION", "ON DELETE NO ACTION")
		if option == "" {
			c.Node = p.node(start)
			return c
		}
		c.Options = append(c.Options, option)
	}
}

func (p *parser) keyConstraint(c *Constraint, kind string) {
	if c.Columns == nil {
		c.Columns = parenList(p, func() string {
			column := p.identifier()
			p.accept("TIMESERIES")
			return column
		})
	}
	switch kind {
	case "PRIMARY KEY":
		c.Kind = PrimaryKey
	case "UNIQUE":
		c.Kind = UniqueKey
	default:
		p.expect("REFERENCES")
		c.Kind, c.References = ForeignKey, p.objectName()
		if p.key == "(" {
			c.RefColumns = p.identifiers()
		}
	}
}
