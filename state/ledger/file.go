package ledger

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// In format 1, every value outside the meta bucket starts with a checksum of
// its key and content, since bbolt checks only its own two header pages.
const (
	format       = 1
	metaBucket   = "meta"
	formatKey    = "format"
	driftBucket  = "drifts"
	tablePrefix  = "table/"
	checksumSize = crc32.Size

	lockTimeout = 500 * time.Millisecond
)

var errNewer = errors.New("it was written by a newer holdfast")

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key), crc32.IEEETable, value)
}

func seal(key, value []byte) []byte {
	sealed := make([]byte, 0, checksumSize+len(value))
	return append(binary.BigEndian.AppendUint32(sealed, checksum(key, value)), value...)
}

func intact(key, sealed []byte) bool {
	return len(sealed) >= checksumSize && binary.BigEndian.Uint32(sealed) == checksum(key, sealed[checksumSize:])
}

func openFile(path string, log *slog.Logger) (*bolt.DB, error) {
	if path == "" {
		return openTemporary()
	}
	db, err := openKept(path, log)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("the ledger %s is held by another process: stop that one, or give this one its own file with --state", path)
	case errors.Is(err, errNewer):
		return nil, fmt.Errorf("cannot use the ledger %s: %w; upgrade holdfast, or name another file with --state", path, err)
	case err != nil:
		return nil, fmt.Errorf("cannot open the ledger %s: %w", path, err)
	}
	return db, nil
}

func openTemporary() (*bolt.DB, error) {
	file, err := os.CreateTemp("", "holdfast-ledger-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary ledger: %w", err)
	}
	defer os.Remove(file.Name()) // it lives on while it is open, and no crash leaves it behind
	return bolt.Open(file.Name(), 0o600, &bolt.Options{
		NoSync: true, NoGrowSync: true,
		OpenFile: func(string, int, os.FileMode) (*os.File, error) { return file, nil },
	})
}

func openKept(path string, log *slog.Logger) (*bolt.DB, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > 0:
		if err = inspect(path); isDamage(err) {
			err = setAside(path, err, log)
		}
	}
	if err != nil {
		return nil, err
	}
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: lockTimeout})
	if err != nil {
		return nil, err
	}
	if err := stampFormat(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// isDamage tells a fault of the file's content from one of its surroundings.
func isDamage(err error) bool {
	_, system := errors.AsType[syscall.Errno](err)
	return err != nil && !system && !errors.Is(err, bolterrors.ErrTimeout) && !errors.Is(err, errNewer)
}

func setAside(path string, damage error, log *slog.Logger) error {
	aside := path + ".corrupt-" + time.Now().UTC().Format("20060102T150405.000000")
	if err := os.Rename(path, aside); err != nil {
		return fmt.Errorf("it is corrupt (%w) and cannot be set aside: %w", damage, err)
	}
	log.Warn("the ledger is corrupt; starting with an empty one", "path", path, "movedTo", aside, "error", damage)
	return nil
}

func stampFormat(db *bolt.DB) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails only after a commit
	if tx.Bucket([]byte(metaBucket)) != nil {
		return nil
	}
	meta, err := tx.CreateBucket([]byte(metaBucket))
	if err != nil {
		return err
	}
	if err := meta.Put([]byte(formatKey), []byte(strconv.Itoa(format))); err != nil {
		return err
	}
	return tx.Commit()
}

// inspect reads the whole file and writes nothing. bbolt trusts the pages that
// it maps, so damage can show as a panic or a memory fault: better now than later.
func inspect(path string) (err error) {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close() // a panic in bolt.Open would leave it open
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("unreadable page: %v", fault)
		}
	}()
	db, err := bolt.Open(path, 0, &bolt.Options{
		ReadOnly: true, PreLoadFreelist: true, Timeout: lockTimeout,
		OpenFile: func(string, int, os.FileMode) (*os.File, error) { return file, nil },
	})
	if err != nil {
		return err
	}
	defer db.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return db.View(func(tx *bolt.Tx) error {
		if tx.Size() > info.Size() {
			return fmt.Errorf("cut short at %d of %d bytes", info.Size(), tx.Size())
		}
		if err := checkPages(tx, file); err != nil {
			return err
		}
		if err := checkFormat(tx); err != nil {
			return err
		}
		return tx.ForEach(checkBucket)
	})
}

func checkFormat(tx *bolt.Tx) error {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		if name, _ := tx.Cursor().First(); name == nil {
			return nil // created, and never written to
		}
		return errors.New("no format version")
	}
	found, err := strconv.Atoi(string(meta.Get([]byte(formatKey))))
	switch {
	case err != nil || found < 1:
		return errors.New("unreadable format version")
	case found > format:
		return fmt.Errorf("%w, in format %d, and this one reads format %d", errNewer, found, format)
	}
	return nil
}

func checkBucket(name []byte, bucket *bolt.Bucket) error {
	if string(name) == metaBucket {
		return nil
	}
	var previous []byte
	return bucket.ForEach(func(key, sealed []byte) error {
		if !intact(key, sealed) || bytes.Compare(previous, key) >= 0 || bucket.Get(key) == nil {
			return fmt.Errorf("damaged entry in %.40q", name)
		}
		previous = key
		return nil
	})
}
