//! Addresses and address ranges, in the forms that BOSH accepts.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::RangeInclusive;

use ipnet::{IpNet, Ipv6Subnets};

use crate::yaml::Node;

/// IPv4 addresses count as their IPv6-mapped form, so that one kind of number serves both.
pub type Range = RangeInclusive<u128>;

pub fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(v4) => v4.to_ipv6_mapped().to_bits(),
        IpAddr::V6(v6) => v6.to_bits(),
    }
}

pub fn address(number: u128) -> IpAddr {
    IpAddr::V6(Ipv6Addr::from_bits(number)).to_canonical()
}

pub fn parse(text: &str) -> Option<u128> {
    text.trim().parse().ok().map(number)
}

/// `A/N` or `A/MASK`, without its host bits.
pub fn parse_network(text: &str) -> Option<IpNet> {
    let (address, size) = text.trim().split_once('/')?;
    let address: IpAddr = address.parse().ok()?;
    let network = match size.parse::<IpAddr>() {
        Ok(mask) => IpNet::with_netmask(address, mask),
        Err(_) => IpNet::new(address, size.parse().ok()?),
    };
    Some(network.ok()?.trunc())
}

/// `A`, which BOSH also takes as `A/32`.
pub fn parse_single(text: &str) -> Option<u128> {
    match parse_network(text).map(span_of) {
        Some(range) if size(&range) == 1 => Some(*range.start()),
        Some(_) => None,
        None => parse(text),
    }
}

/// The fewest CIDR blocks that make up the range.
pub fn blocks(range: &Range) -> impl Iterator<Item = Range> {
    let [first, last] = [range.start(), range.end()].map(|&end| Ipv6Addr::from_bits(end));
    Ipv6Subnets::new(first, last, 0).map(|block| span_of(block.into()))
}

pub fn span_of(network: IpNet) -> Range {
    number(network.network())..=number(network.broadcast())
}

/// `A`, `A - B` or `A/N`.
pub fn parse_range(node: &Node) -> Option<Range> {
    let text = node.as_str()?;
    let range = if let Some((low, high)) = text.split_once('-') {
        parse(low)?..=parse(high)?
    } else if text.contains('/') {
        span_of(parse_network(text)?)
    } else {
        parse(text)?..=parse(text)?
    };
    if range.is_empty() { None } else { Some(range) }
}

/// BOSH takes a single range, or a list of them, or of such lists.
pub fn range_nodes(node: &Node) -> Vec<&Node> {
    match node.as_list() {
        Some(items) => items.iter().flat_map(range_nodes).collect(),
        None => vec![node],
    }
}

pub fn size(range: &Range) -> u128 {
    (range.end() - range.start()).saturating_add(1)
}

pub fn v4_network(octets: [u8; 4], prefix: u8) -> IpNet {
    IpNet::new_assert(Ipv4Addr::from(octets).into(), prefix)
}
