"""Lights, skid marks, dust and flattened tyres, made of drivers and nodes that play without Skidpad."""
