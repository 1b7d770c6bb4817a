package image

import (
	"slices"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/image/metadata"
)

// hasMetadata is false for plain C, which most text from the prompt is.
func (img *Image) hasMetadata() bool {
	return len(img.selectorNames.all()) > 0 || slices.ContainsFunc(img.units, func(unit *ir.Unit) bool {
		return len(unit.Protocols)+len(unit.Classes)+len(unit.Categories) > 0
	})
}

// metadata describes the classes, categories and protocols. address places their methods.
func (img *Image) metadata(address metadata.Addresser) *metadata.Image {
	described := &metadata.Image{Selectors: img.selectorNames.all()}
	for _, unit := range img.units {
		for _, protocol := range unit.Protocols {
			if !protocol.System {
				described.Protocols = append(described.Protocols, metadata.ProtocolOf(protocol))
			}
		}
		for _, class := range unit.Classes {
			described.Classes = append(described.Classes, metadata.ClassOf(class, address))
		}
		for _, category := range unit.Categories {
			described.Categories = append(described.Categories, metadata.Category{
				Name: category.Name, Class: category.Class, Members: metadata.MembersOf(&category.Members, address),
			})
		}
	}
	return described
}
