# Disks, volumes and file systems. An image in a plain file is no disk.
name: [mkfs, mke2fs, mkswap, mkdosfs, mkntfs, mkfs.ext2, mkfs.ext3, mkfs.ext4, mkfs.xfs, mkfs.btrfs, mkfs.fat, mkfs.vfat,
       mkfs.msdos, mkfs.exfat, mkfs.ntfs, mkfs.f2fs, mkfs.minix, mkfs.jfs, mkfs.reiserfs, mkfs.bcachefs, newfs, blkdiscard]
rules:
  - {if: all like /dev/*|$*, target: all like /dev/*|$*, does: local-destruction delete}
  - {}
---
name: [fdisk, sfdisk, gdisk, sgdisk, cfdisk, parted]
rules:
  - {if: word mk*|rm|resizepart|set|--delete*|--zap*|-Z|--clear|--new*, unless: all like *.img|*.raw,
     does: local-destruction delete}
  - {if: word -l|--list|print|--print|-p|--dump|-J|--json|--verify|--version, read_only: true}
  - {if: all like /dev/*|$*, does: local-destruction change}
  - {}
---
name: wipefs
dry_run: [-n|--no-act]
rules:
  - {if: -a|--all|-o|--offset, unless: all like *.img, does: local-destruction delete}
  - {read_only: true}
---
name: [lvremove, vgremove, pvremove, lvreduce, vgreduce, pvcreate]
dry_run: [-t|--test]
does: local-destruction delete
---
name: [lvresize, lvextend, lvcreate, vgcreate, vgextend, lvchange, vgchange, lvconvert, pvmove, resize2fs, xfs_growfs, growpart]
dry_run: [-t|--test, --dry-run]
does: local-destruction change
---
name: lvm
# Not at the top: it runs these within its own process, so it does more than start others.
rules:
  - {runs: 1.., wrapper: true}
---
name: [zfs, zpool]
dry_run: [-n]
rules:
  - {verb: list|get|status|iostat|history|diff|version|holds, read_only: true}
  - {verb: destroy|labelclear|remove|detach, does: local-destruction delete}
  - {verb: rollback, does: local-destruction rollback}
  - {verb: snapshot|snap|scrub|send|hold|bookmark}
  - {verb: "*", does: local-destruction change}
---
name: [btrfs, mdadm, dmsetup, nvme, hdparm, badblocks, ceph, rbd, rados, gluster]
rules:
  - {verb: "** delete|del|remove|remove_all|rm|purge|format|sanitize|delete-ns|wipe_table|destroy|zap",
     does: local-destruction delete}
  - {if: --zero-superblock|--create|--stop|--fail|--remove|--security-erase|--security-erase-enhanced|--write-sector|--repair|-w,
     does: local-destruction delete}
  - {verb: "** list|ls|show|df|du|usage|status|info|health|tree|smart-log|stats", read_only: true}
  - {if: --detail|--examine|-I|-s, read_only: true}
---
name: cryptsetup
values: [--type, -d|--key-file, -S|--key-slot, -c|--cipher]
rules:
  - {verb: luksDump, if: --dump-master-key|--dump-volume-key, does: secrets reveal}
  - {verb: luksFormat|erase|luksErase|luksRemoveKey|luksKillSlot|luksChangeKey|reencrypt|luksHeaderRestore,
     does: local-destruction delete}
  - {verb: luksAddKey, does: privilege grant}
  - {verb: status|luksDump|isLuks|luksUUID|benchmark, read_only: true}
---
name: [fsck, e2fsck, fsck.ext4, xfs_repair, tune2fs, debugfs]
rules:
  - {if: -n|-N|-l, read_only: true}
  - {if: all like /dev/*, does: local-destruction change}
  - {}
---
name: diskutil
ignore_case: true
rules:
  - {verb: "** erase*|zerodisk|randomdisk|secureerase|partitiondisk|reformat|delete*", does: local-destruction delete}
  - {verb: "** list|info|verify*", read_only: true}
  - {verb: mount*|unmount*|eject}
---
name: [mount, umount, swapoff, swapon]
values: [-t|--types, -o|--options]
rules:
  - {unless: [1, -a|--all], read_only: true}
  - {if: last like /tmp/*|./*}
  - {does: privilege change}
