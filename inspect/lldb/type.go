package lldb

import (
	"fmt"
	"strings"

	"rtdb/internal/pick"
	"rtdb/layout"
)

var typeCommands = []command{
	{name: "type", help: "Commands for types."},
	{name: "type lookup", args: "<type>", input: raw, run: lookUpType, complete: completeExpression,
		example: "type lookup cache_t",
		help:    "Show the definition of one of the program's types, or of objc4's."},
}

func lookUpType(s *Session, c *call) error {
	if c.raw == "" {
		return failure("type lookup cannot be invoked without a type name as argument")
	}
	if t, err := s.debugger.LookupType(c.raw); err != nil {
		s.printf("no type was found matching '%s'\n", c.raw)
	} else {
		s.println(definition(t))
	}
	return nil
}

// definition spells a type out as its declaration would.
func definition(t *layout.Type) string {
	switch {
	case t.Kind == layout.KindEnum:
		names := make([]string, len(t.Enum.Enumerators))
		for i, e := range t.Enum.Enumerators {
			names[i] = e.Name
		}
		return "enum " + t.Enum.Name + " {\n    " + strings.Join(names, ",\n    ") + "\n}"
	case t.Kind == layout.KindInterface:
		return recordDefinition("@interface", t.Record) + "\n@end"
	case t.Kind != layout.KindRecord:
		return t.DisplayCanonical()
	}
	return recordDefinition(pick.If(t.Record.Union, "union", "struct"), t.Record)
}

func recordDefinition(keyword string, r *layout.Record) string {
	head, body := strings.TrimSpace(keyword+" "+r.Name), ""
	if !r.Complete {
		return head
	}
	separator := " : "
	for _, field := range r.Fields {
		switch {
		case field.Base:
			head += separator + field.Type.Display()
			separator = ", "
		case field.BitField:
			body += fmt.Sprintf("    %s : %d;\n", field.Type.DisplayDeclare(field.Name), field.Width)
		case field.Type.Kind == layout.KindRecord && field.Type.Name == "" && field.Type.Record.Name == "":
			nested := strings.ReplaceAll(definition(field.Type), "\n", "\n    ")
			body += "    " + strings.TrimSpace(nested+" "+field.Name) + ";\n"
		default:
			body += "    " + field.Type.DisplayDeclare(field.Name) + ";\n"
		}
	}
	for _, method := range r.Methods {
		declaration := method.Type.DisplayDeclare(method.Name)
		if method.Static {
			declaration = "static " + declaration
		} else if method.Const {
			declaration += " const"
		}
		body += "    " + declaration + ";\n"
	}
	return head + " {\n" + body + "}"
}
