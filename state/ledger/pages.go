package ledger

import (
	"encoding/binary"
	"fmt"
	"io"

	bolt "go.etcd.io/bbolt"
)

// The layout of a bbolt page: a header, then one element for each key.
const (
	headerSize, elementSize, bucketHeaderSize = 16, 16, 16
	branchPage, leafPage                      = 1, 2
	bucketElement                             = 1
)

// pageChecker proves that the pages form a tree which lies within the file.
// bbolt's own Tx.Check cannot be used on a damaged file: it faults in a goroutine
// where nothing can recover, and follows a loop of pages until memory runs out.
type pageChecker struct {
	file     io.ReaderAt
	pageSize uint64
	used     []bool
}

func checkPages(tx *bolt.Tx, file io.ReaderAt) error {
	pageSize := uint64(tx.DB().Info().PageSize)
	c := pageChecker{file: file, pageSize: pageSize, used: make([]bool, uint64(tx.Size())/pageSize)}
	if err := c.checkTree(uint64(tx.Cursor().Bucket().Root())); err != nil {
		return err
	}
	free := 0
	for id := 2; id < len(c.used); id++ { // after the two headers
		page, err := tx.Page(id)
		switch {
		case err != nil:
			return err
		case page.Type == "free" && !c.used[id]:
			free++
		case page.Type == "freelist" && !c.used[id]:
			if _, err := c.claim(uint64(id)); err != nil {
				return err
			}
		case page.Type == "free" || !c.used[id]:
			return fmt.Errorf("the list of free pages is wrong about page %d", id)
		}
	}
	if listed := tx.DB().Stats().FreePageN; listed != free {
		return fmt.Errorf("%d pages are listed as free, but %d are", listed, free)
	}
	return nil
}

// claim reads a page with its overflow, which nothing else may use.
func (c *pageChecker) claim(id uint64) ([]byte, error) {
	header := make([]byte, headerSize)
	if _, err := c.file.ReadAt(header, int64(min(id, uint64(len(c.used)))*c.pageSize)); err != nil {
		return nil, err
	}
	pages := 1 + uint64(binary.NativeEndian.Uint32(header[12:]))
	if binary.NativeEndian.Uint64(header) != id {
		return nil, fmt.Errorf("page %d has another's header", id)
	}
	for n := id; n < id+pages; n++ {
		if n < 2 || n >= uint64(len(c.used)) || c.used[n] {
			return nil, fmt.Errorf("page %d is out of range or used twice", n)
		}
		c.used[n] = true
	}
	page := make([]byte, pages*c.pageSize)
	_, err := c.file.ReadAt(page, int64(id*c.pageSize))
	return page, err
}

func (c *pageChecker) checkTree(id uint64) error {
	page, err := c.claim(id)
	if err != nil {
		return err
	}
	return c.checkElements(page)
}

// checkElements panics if an element points outside its page.
func (c *pageChecker) checkElements(page []byte) error {
	order := binary.NativeEndian
	kind, count := order.Uint16(page[8:]), int(order.Uint16(page[10:]))
	if kind != leafPage && (kind != branchPage || count == 0) {
		return fmt.Errorf("page %d is neither a branch nor a leaf", order.Uint64(page))
	}
	for i := range count {
		element := page[headerSize+i*elementSize:]
		word := func(n int) uint64 { return uint64(order.Uint32(element[4*n:])) }
		var err error
		if kind == branchPage {
			_ = element[word(0)+word(1)-1] // the end of the key
			err = c.checkTree(order.Uint64(element[8:]))
		} else if value := element[word(1)+word(2):][:word(3):word(3)]; word(0)&bucketElement != 0 {
			if root := order.Uint64(value); root != 0 {
				err = c.checkTree(root)
			} else {
				err = c.checkElements(value[bucketHeaderSize:]) // a small bucket is stored inline
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
