package view

import "rtdb/inspect/view/report"

func point(x, y int) report.Point { return report.Point{X: x, Y: y} }

// gridRows takes some columns of a table for Picture.Grid.
func gridRows(t *report.Table, columns []string, tone report.Tone) []report.Row {
	rows := make([]report.Row, len(t.Rows))
	for i := range rows {
		rows[i].Tone = tone
		for _, column := range columns {
			rows[i].Cells = append(rows[i].Cells, t.Cell(i, column).Text)
		}
	}
	return rows
}
